package model

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestIDsRoundTripAndDeriveDeliveryIDs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		drawID := func(name string) [16]byte { return [16]byte(rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, name)) }
		event, subscription := EventID(drawID("event")), SubscriptionID(drawID("subscription"))
		var decoded EventID
		require.NoError(t, decoded.UnmarshalText([]byte(event.String())))
		require.Equal(t, event, decoded)
		require.Error(t, decoded.UnmarshalText([]byte(subscription.String())))

		delivery := DeriveDeliveryID(event, subscription)
		first, last := DeriveDeliveryIDRange(event)
		require.Equal(t, event, DeriveEventID(delivery, subscription))
		require.True(t, bytes.Compare(first[:], delivery[:]) <= 0 && bytes.Compare(delivery[:], last[:]) <= 0)
		require.Equal(t, event.Time(), MinIDAt[EventID](event.Time()).Time())
	})
}
