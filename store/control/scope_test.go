package control_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/testkit/testdb"
	"example.com/hookline/store"
	"example.com/hookline/store/control"
	"example.com/hookline/store/encryption"
)

// The services check the actor before most of these calls, so only a direct call shows that the SQL applies the scope.
func TestQueriesExcludeRowsOutsideScope(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	keys, err := encryption.ParseKeys(encryption.GenerateKey())
	require.NoError(t, err)
	db, err := store.Open(ctx, store.Config{DatabaseURL: testdb.CreateDatabase(t), Keys: keys})
	require.NoError(t, err)
	defer db.Close()

	const customerID = "acme"
	ownScope := model.AllCustomers().NarrowTo(customerID)
	subscription := model.NewSubscription(customerID)
	subscription.URL = "http://127.0.0.1/hook"
	source := &model.Source{ID: model.NewID[model.SourceID](), Customer: customerID}
	listener := &model.Listener{ID: model.NewID[model.ListenerID](), Customer: customerID, Events: []model.Pattern{"*"}}
	key := &model.APIKey{ID: model.NewID[model.APIKeyID](), Name: "test", Role: model.RoleCustomer, Customer: customerID}
	require.NoError(t, db.Transact(ctx, func(tx store.Tx) error {
		return errors.Join(
			control.UpsertAndLockCustomer(ctx, tx, ownScope, customerID),
			control.InsertSubscription(ctx, tx, subscription, "idempotency-key"),
			control.UpsertSource(ctx, tx, source),
			control.InsertListener(ctx, tx, ownScope, listener),
			control.InsertAPIKey(ctx, tx, key, control.TokenDigest{1}),
			control.InsertAuditEntry(ctx, tx, key.Actor(), control.AuditRecord{Action: "key.created", Customer: customerID}),
		)
	}))

	for _, test := range []struct {
		name          string
		scope         model.Scope
		expectedCount int
	}{
		{name: "all customers", scope: model.AllCustomers(), expectedCount: 1},
		{name: "same customer", scope: ownScope, expectedCount: 1},
		{name: "other customer", scope: model.AllCustomers().NarrowTo("globex"), expectedCount: 0},
		{name: "zero scope", scope: model.Scope{}, expectedCount: 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			scope, isInScope := test.scope, test.expectedCount > 0
			requireFoundOnlyInScope := func(_ any, err error) {
				t.Helper()
				if isInScope {
					require.NoError(t, err)
				} else {
					require.Equal(t, model.CodeNotFound, model.GetErrorCode(err))
				}
			}
			errRollback := errors.New("roll back the test's changes")
			require.ErrorIs(t, db.Transact(ctx, func(tx store.Tx) error {
				requireFoundOnlyInScope(control.GetCustomer(ctx, tx, scope, customerID))
				requireFoundOnlyInScope(control.LockCustomer(ctx, tx, scope, customerID))
				requireFoundOnlyInScope(nil, control.UpsertAndLockCustomer(ctx, tx, scope, customerID))
				requireFoundOnlyInScope(nil, control.UpdateCustomer(ctx, tx, scope, &model.Customer{ID: customerID}))
				requireFoundOnlyInScope(control.GetSubscription(ctx, tx, scope, subscription.ID))
				requireFoundOnlyInScope(control.GetSubscriptionByIdempotencyKey(ctx, tx, scope, customerID, "idempotency-key"))
				requireFoundOnlyInScope(control.GetSource(ctx, tx, scope, source.ID))
				requireFoundOnlyInScope(control.LockSource(ctx, tx, scope, source.ID))
				requireFoundOnlyInScope(control.GetListener(ctx, tx, scope, listener.ID))

				customers, err := control.ListCustomers(ctx, tx, scope, customerID, model.Paging{})
				require.NoError(t, err)
				require.Len(t, customers.Items, test.expectedCount)
				subscriptions, err := control.ListSubscriptions(ctx, tx, scope, control.SubscriptionQuery{}, model.Paging{})
				require.NoError(t, err)
				require.Len(t, subscriptions.Items, test.expectedCount)
				sources, err := control.ListSources(ctx, tx, scope, model.Paging{})
				require.NoError(t, err)
				require.Len(t, sources.Items, test.expectedCount)
				apiKeys, err := control.ListAPIKeys(ctx, tx, scope, model.Paging{})
				require.NoError(t, err)
				require.Len(t, apiKeys.Items, test.expectedCount)
				auditEntries, err := control.ListAuditEntries(ctx, tx, scope, model.AuditFilter{}, model.Paging{})
				require.NoError(t, err)
				require.Len(t, auditEntries.Items, test.expectedCount)
				consumed, err := control.ConsumeTestRequestToken(ctx, tx, scope, customerID, time.Second, 1)
				require.NoError(t, err)
				require.Equal(t, isInScope, consumed)

				requireFoundOnlyInScope(control.DeleteAPIKey(ctx, tx, scope, key.ID))
				requireFoundOnlyInScope(control.DeleteSource(ctx, tx, scope, source.ID))
				require.NoError(t, control.SoftDeleteSubscription(ctx, tx, scope, subscription))
				remainingCount, err := control.CountSubscriptions(ctx, tx, ownScope, customerID)
				require.NoError(t, err)
				require.Equal(t, 1-test.expectedCount, remainingCount)
				require.NoError(t, control.DeleteListener(ctx, tx, scope, listener.ID))
				remainingListeners, err := control.ListListeners(ctx, tx, ownScope, customerID)
				require.NoError(t, err)
				require.Len(t, remainingListeners, 1-test.expectedCount)
				return errRollback
			}), errRollback)
		})
	}
}
