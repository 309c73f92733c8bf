package store

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/hookline/store/encryption"
)

// Two tables track the encryption keys. encryption_keys has the id of every key that stored values may
// be encrypted with. sealers has a heartbeat row for each running process, with the id of the key that
// it encrypts with.

const (
	keyHeartbeatInterval = 10 * time.Second
	// keyHeartbeatTTL is how long after its last heartbeat a process is considered to be running.
	keyHeartbeatTTL = 3 * keyHeartbeatInterval
)

// verifyAndRegisterKeys returns an error unless db.keys includes every registered key, and then
// registers the current key.
func (db *DB) verifyAndRegisterKeys(ctx context.Context) error {
	return db.Transact(ctx, func(tx Tx) error {
		if _, err := tx.Exec(ctx, `LOCK hookline.encryption_keys IN EXCLUSIVE MODE`); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, `SELECT id FROM hookline.encryption_keys`)
		registeredIDs, err := pgx.CollectRows(rows, pgx.RowTo[[]byte])
		if err != nil {
			return err
		}
		for _, id := range registeredIDs {
			if !db.keys.HasKey(encryption.KeyID(id)) {
				return fmt.Errorf("HOOKLINE_ENCRYPTION_KEYS: the database contains values encrypted with a key that is not listed (id %x)", id)
			}
		}
		currentKeyID := db.keys.CurrentKeyID()
		_, err = tx.Exec(ctx, `INSERT INTO hookline.encryption_keys (id) VALUES ($1) ON CONFLICT DO NOTHING`, currentKeyID[:])
		return err
	})
}

// startKeyHeartbeat records, until stop is called, that this process encrypts with its current key.
func (db *DB) startKeyHeartbeat(ctx context.Context) (stop func(context.Context), err error) {
	processID, currentKeyID := uuid.New(), db.keys.CurrentKeyID()
	sendHeartbeat := func(ctx context.Context) error {
		// The key is registered again in case Rekey retired it while this process was suspended.
		_, err := db.Exec(ctx, `WITH key AS (
				INSERT INTO hookline.encryption_keys (id) VALUES ($2) ON CONFLICT (id) DO UPDATE SET used_at = now()
			) INSERT INTO hookline.sealers (id, key) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET renewed_at = now()`,
			processID, currentKeyID[:])
		return err
	}
	if err := sendHeartbeat(ctx); err != nil {
		return nil, err
	}
	stopTicker := startTicker(ctx, keyHeartbeatInterval, func(ctx context.Context) {
		_ = sendHeartbeat(ctx) // other components already report a database outage
	})
	return func(ctx context.Context) {
		stopTicker()
		// If this fails, the row expires after keyHeartbeatTTL.
		_, _ = db.Exec(ctx, `DELETE FROM hookline.sealers WHERE id = $1`, processID)
	}, nil
}

// verifyNodesUseCurrentKey returns an error if a running process encrypts with a key other than the
// current one. checkedAt is the database's time.
func (db *DB) verifyNodesUseCurrentKey(ctx context.Context) (checkedAt time.Time, err error) {
	var nodeCount int
	currentKeyID := db.keys.CurrentKeyID()
	err = db.QueryRow(ctx, `SELECT now(), count(*) FROM hookline.sealers WHERE key <> $1 AND renewed_at > now() - $2::interval`,
		currentKeyID[:], keyHeartbeatTTL).Scan(&checkedAt, &nodeCount)
	if err == nil && nodeCount > 0 {
		err = fmt.Errorf("%d running node(s) still encrypt with another key than the first of HOOKLINE_ENCRYPTION_KEYS: "+
			"restart them with this key first (a node that was killed counts as running for %v)", nodeCount, keyHeartbeatTTL)
	}
	return checkedAt, err
}

// retireOldKeys unregisters every key but the current one and returns their ids. It fails, and
// unregisters none, if a process has used one of them since rekeyStartedAt.
func (db *DB) retireOldKeys(ctx context.Context, rekeyStartedAt time.Time) ([]encryption.KeyID, error) {
	var retiredIDs []encryption.KeyID
	currentKeyID := db.keys.CurrentKeyID()
	err := db.Transact(ctx, func(tx Tx) error {
		if _, err := tx.Exec(ctx, `LOCK hookline.encryption_keys IN EXCLUSIVE MODE`); err != nil {
			return err
		}
		retiredIDs = nil // Transact may retry
		var id []byte
		var usedAt time.Time
		rows, _ := tx.Query(ctx, `DELETE FROM hookline.encryption_keys WHERE id <> $1 RETURNING id, used_at`, currentKeyID[:])
		_, err := pgx.ForEachRow(rows, []any{&id, &usedAt}, func() error {
			if !usedAt.Before(rekeyStartedAt) {
				return fmt.Errorf("a node encrypted with the key %x during this run, so it cannot be removed: "+
					"restart that node with the new key first, and run this again", id)
			}
			retiredIDs = append(retiredIDs, encryption.KeyID(id))
			return nil
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	return retiredIDs, nil
}
