package model

import "time"

// MaxReasonLength is the limit of AuditEntry.Reason, in characters.
const MaxReasonLength = 1000

type auditKind struct{}

func (auditKind) Prefix() string { return "aud_" }

// An AuditID identifies an entry of the audit log.
type AuditID = ID[auditKind]

// An AuditEntry records an action, its actor and the reason given.
type AuditEntry struct {
	ID       AuditID // contains the time of the action
	Actor    string
	Role     Role
	Action   string
	Subject  string
	Customer string
	Reason   string
}

// An AuditFilter selects audit log entries. A zero field matches all.
type AuditFilter struct {
	Customer     string
	Subject      string
	Actor        string
	Action       Pattern // such as "subscription.*"
	Since, Until time.Time
}
