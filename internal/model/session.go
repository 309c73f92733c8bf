package model

import "time"

// A Token authenticates a portal link or a session. Its Text is not stored.
type Token struct {
	Text      string
	ExpiresAt time.Time
}

// A Session is a browser's login to the console or, with RoleCustomer, to the portal.
type Session struct {
	Actor     Actor
	ExpiresAt time.Time
}

// A PortalSession is an active session of a customer.
type PortalSession struct {
	Token        string
	Actor        Actor
	CustomerName string
}
