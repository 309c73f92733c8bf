package main

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/telemetry"
	"example.com/hookline/store"
)

func newServeCommand() *cobra.Command {
	config := node.DefaultConfig()
	settings := append(newNodeSettings(&config), setting{
		name: "HOOKLINE_ONLY", usage: "run only this `role`: api or dispatcher", set: bindField(&config.Role, parseNodeRole),
	})
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run Hookline in production",
		Long: `Migrates the database, then runs the API, the web pages and the dispatcher. Any number of
nodes can share one database.

Secrets are read only from the environment: DATABASE_URL and HOOKLINE_ENCRYPTION_KEYS are
required; HOOKLINE_ADMIN_KEY and HOOKLINE_SMTP_URL are optional.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := settings.load(cmd, "DATABASE_URL", "HOOKLINE_ENCRYPTION_KEYS"); err != nil {
				return err
			}
			config.Log = telemetry.WithTraceIDs(slog.New(slog.NewJSONHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: logLevel})))
			n, err := node.Start(cmd.Context(), config)
			if err != nil {
				return err
			}
			defer n.Stop()
			go node.TuneHeap(cmd.Context())
			config.Log.Info("listening", "url", n.URL, "version", model.Version)
			<-cmd.Context().Done()
			config.Log.Info("shutting down after in-flight requests finish")
			return nil
		},
	}
	settings.addFlags(cmd)
	return cmd
}

func parseNodeRole(text string) (node.Role, error) {
	if role := node.Role(text); role == node.RoleAPI || role == node.RoleDispatcher {
		return role, nil
	}
	return "", errors.New("must be api or dispatcher")
}

func newMigrateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "migrate",
		Short: "Migrate the schema at DATABASE_URL to the latest version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var config node.Config
			if err := newNodeSettings(&config).load(cmd, "DATABASE_URL"); err != nil {
				return err
			}
			if err := store.Migrate(cmd.Context(), config.DatabaseURL); err != nil {
				return err
			}
			cmd.Println("The schema is up to date.")
			return nil
		},
	}
}
