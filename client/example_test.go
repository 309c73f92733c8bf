package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"example.com/hookline/client"
)

func newClient() *client.Client {
	c, err := client.New(os.Getenv("HOOKLINE_URL"), os.Getenv("HOOKLINE_API_KEY"))
	if err != nil {
		log.Fatal(err)
	}
	return c
}

func Example() {
	hookline, err := client.New(os.Getenv("HOOKLINE_URL"), os.Getenv("HOOKLINE_API_KEY"))
	if err != nil {
		log.Fatal(err)
	}
	published, err := hookline.Publish(context.Background(), client.Event{
		Customer: "acme", Event: "pet.adopted", Data: map[string]string{"petId": "019b4132"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("deliveries:", published.Deliveries)
}

// With an ExternalID on each event, a job that is run again publishes no duplicates.
func ExampleClient_PublishBatch() {
	hookline := newClient()
	events := []client.Event{
		{Customer: "acme", Event: "order.paid", ExternalID: "order-7-paid", OrderingKey: "order-7", Data: json.RawMessage(`{"total":10.50}`)},
		{Customer: "acme", Event: "order.sent", ExternalID: "order-7-sent", OrderingKey: "order-7", Data: json.RawMessage(`{}`)},
	}
	for range 2 {
		published, err := hookline.PublishBatch(context.Background(), events)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println("repeat:", published[0].Repeat)
	}
}

func ExampleClient_CreateSubscription() {
	sub, err := newClient().CreateSubscription(context.Background(), client.NewSubscription{
		Customer: "globex", URL: "https://client.example/hooks",
		Events: []string{"order.*"}, Filter: new("data.total > 100"),
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sub.Status) // and give the customer sub.Secret
}

func ExampleClient_Events() {
	filter := client.EventFilter{Customer: "acme", Event: "order.*", Since: time.Now().Add(-time.Hour)}
	for event, err := range newClient().Events(context.Background(), filter) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(event.ExternalID)
	}
}

func ExampleClient_StartRedelivery() {
	redelivery, err := newClient().StartRedelivery(context.Background(), client.NewRedelivery{
		Customer: "acme", Since: time.Now().AddDate(0, 0, -3),
		Reason: "their endpoint has recovered",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("dead letters to send again:", redelivery.Matched)
}

func ExampleError() {
	_, err := newClient().Publish(context.Background(), client.Event{Customer: "acme", Event: "not a name"})
	if responseErr, ok := errors.AsType[*client.Error](err); ok && errors.Is(err, client.ErrInvalid) {
		fmt.Println(responseErr.Status, responseErr.Field)
	}
}
