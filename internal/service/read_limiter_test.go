package service

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
)

func TestReadLimiterLimitsEachCallerAndTheNode(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter := newReadLimiter(5)
		var releases []func()
		recordSlot := func(release func(), err error) error {
			if err == nil {
				releases = append(releases, release)
			}
			return err
		}
		startQuery := func(actor model.Actor, customerID string) error {
			return recordSlot(limiter.acquireQuerySlot(t.Context(), actor, actor.Scope().NarrowTo(customerID)))
		}
		startScan := func(actor model.Actor) error {
			return recordSlot(limiter.acquireScanSlot(t.Context(), actor, actor.Scope()))
		}
		acme := model.Actor{Name: "first key", Role: model.RoleCustomer, Customer: "acme"}
		acmePortal := model.Actor{Name: "portal", Role: model.RoleCustomer, Customer: "acme"}
		globex := model.Actor{Role: model.RoleCustomer, Customer: "globex"}

		require.NoError(t, startScan(acme))
		require.ErrorIs(t, startScan(acmePortal), errTooManyReads)
		require.NoError(t, startQuery(acme, "acme"))
		require.NoError(t, startQuery(acmePortal, "acme"))
		require.ErrorIs(t, startQuery(acme, "acme"), errTooManyReads)
		require.NoError(t, startQuery(model.Actor{Role: model.RoleSupport}, "acme"))
		require.ErrorIs(t, startQuery(globex, "globex"), errReadsOverloaded)

		time.AfterFunc(readQueueTimeout/2, releases[0])
		releases = releases[1:]
		require.NoError(t, startScan(globex), "a read waits for a slot")

		for _, release := range releases {
			release()
		}
		require.Empty(t, limiter.callers)
		require.True(t, limiter.nodeReads.TryAcquire(4) && limiter.nodeScans.TryAcquire(2), "every slot was released")
	})
}
