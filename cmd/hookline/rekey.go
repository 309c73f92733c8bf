package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/hookline/internal/node"
	"example.com/hookline/store"
)

func newRekeyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rekey",
		Short: "Re-encrypt the database with the first of HOOKLINE_ENCRYPTION_KEYS",
		Long: `Re-encrypts all data that is encrypted with another key, while the nodes keep running, and
reports when the old keys can be removed. It can be interrupted and run again.

  1. Restart every node with HOOKLINE_ENCRYPTION_KEYS=OLD,NEW, so that all can read NEW.
  2. Restart every node with HOOKLINE_ENCRYPTION_KEYS=NEW,OLD.
  3. Run this with the same keys and DATABASE_URL.
  4. Remove OLD. Keep it for as long as you keep the backups that need it.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var config node.Config
			if err := newNodeSettings(&config).load(cmd, "DATABASE_URL", "HOOKLINE_ENCRYPTION_KEYS"); err != nil {
				return err
			}
			// Progress is printed as lines, not as a bar, because this often runs as a job whose output is a log.
			lastPrintedAt := time.Now()
			retiredKeyIDs, err := store.Rekey(cmd.Context(), config.DatabaseURL, config.Keys, func(p store.RekeyProgress) {
				if p.Done || time.Since(lastPrintedAt) > 2*time.Second {
					lastPrintedAt = time.Now()
					cmd.PrintErrf("%s: %d of %d read, %d re-encrypted\n", p.Column, p.ReadCount, p.RowCount, p.ReencryptedCount)
				}
			})
			if err != nil && cmd.Context().Err() != nil {
				return errors.New("interrupted: keep all keys, and run this again to finish")
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Everything is encrypted with the first key (id %x).\n", config.Keys.CurrentKeyID())
			for _, id := range retiredKeyIDs {
				fmt.Fprintf(cmd.OutOrStdout(), "The key with id %x is no longer in use.\n", id)
			}
			fmt.Fprintln(cmd.OutOrStdout(), "All keys but the first can now be removed from HOOKLINE_ENCRYPTION_KEYS.")
			return nil
		},
	}
}
