package service_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/service"
	"example.com/hookline/internal/testkit"
)

func TestLargePayloadReadsAreLimitedByPayloadMemory(t *testing.T) {
	t.Parallel()
	testNode := testkit.StartNode(t, func(c *node.Config) { c.MaxPayloadBytes = model.MaxPayloadBytes })
	largeEventID := testNode.Publish("acme", "a", `"`+strings.Repeat("x", 17<<20)+`"`)
	smallEventID := testNode.Publish("acme", "a", "1")
	memory := service.NewPayloadMemory()
	readEvent := func(id string) (*service.PayloadReservation, error) {
		ctx, reservation := memory.NewReservation(context.Background())
		_, err := testNode.History.GetEvent(ctx, model.Actor{Role: model.RoleAdmin}, id, "")
		return reservation, err
	}
	firstReservation, err := readEvent(largeEventID)
	require.NoError(t, err)
	_, err = readEvent(largeEventID)
	require.NoError(t, err)
	_, err = readEvent(largeEventID)
	require.Equal(t, model.CodeUnavailable, model.GetErrorCode(err), "a third payload of 17 MiB exceeds the limit")
	_, err = readEvent(smallEventID)
	require.NoError(t, err)
	firstReservation.Release()
	_, err = readEvent(largeEventID)
	require.NoError(t, err)

	for range 3 { // the node releases each request's reservation
		testNode.Do("GET", "/v1/events/"+largeEventID, nil).RequireStatus(http.StatusOK)
	}
}
