package store

// EventIsScheduled is the SQL condition that the deliverAt of "hookline.events e" is in the future.
// IS TRUE prevents the planner from choosing an index for it.
const EventIsScheduled = `(e.deliver_at > now()) IS TRUE`
