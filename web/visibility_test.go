package web_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/hookline/internal/model"
	"example.com/hookline/internal/node"
	"example.com/hookline/internal/testkit"
)

func TestPortalHidesScheduledEvent(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	sub := n.Subscribe(object{"url": testkit.NewReceiver(t, nil).URL})
	event := n.Publish("acme", "price.raised", `1`, object{"deliverAt": time.Now().Add(52 * 24 * time.Hour)})
	delivery := n.WaitForDeliveries("", 1)[0]["id"].(string)
	portal, console := signInToPortal(t, n, "acme"), signInToConsole(t, n, model.RoleSupport)
	for _, path := range []string{"/events", "/deliveries", "/subscriptions/" + sub.ID} {
		assert.Contains(t, console.getPage(path).requireStatus(http.StatusOK).body, "price.raised", path)
		assert.NotContains(t, portal.getPage(path).requireStatus(http.StatusOK).body, "price.raised", path)
	}
	for _, path := range []string{"/events/" + event, "/events/" + event + "/payload", "/deliveries/" + delivery} {
		console.getPage(path).requireStatus(http.StatusOK)
		portal.getPage(path).requireStatus(http.StatusNotFound)
	}
	portal.postForm("/deliveries/"+delivery+"/redeliver", "").requireStatus(http.StatusNotFound)
}

func TestConsoleHidesErasedCustomer(t *testing.T) {
	t.Parallel()
	n := startNode(t, func(c *node.Config) { c.Role = node.RoleAPI }) // no dispatcher deletes the history
	n.Subscribe(object{"url": testkit.NewReceiver(t, nil).URL, "customer": "initech", "filter": "int(data.price) > 0"})
	n.Subscribe(object{"url": testkit.NewReceiver(t, nil).URL, "customer": "initech"})
	n.Publish("initech", "a", `{"price":"text"}`)
	console := signInToConsole(t, n, model.RoleSupport)
	assert.Contains(t, console.getPage("/dead-letters").body, "initech")
	n.Do("DELETE", "/v1/customers/initech", nil).RequireStatus(http.StatusNoContent)
	for _, path := range []string{"", "/deliveries", "/dead-letters", "/events", "/subscriptions", "/customers", "/redeliveries"} {
		assert.NotRegexp(t, `initech|erased`, console.getPage(path).requireStatus(http.StatusOK).body, path)
	}
}
