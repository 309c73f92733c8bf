// Package migrations contains Hookline's schema, as SQL files that goose applies in order.
package migrations

import "embed"

// Files contains the SQL files of the migrations.
//
//go:embed *.sql
var Files embed.FS
