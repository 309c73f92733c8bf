package dispatcher

// backlogSignals are the channels on which the claimer and the recorder wake the backlogDrainer.
// Each buffers one signal, so a signal is not lost while the receiver is busy.
type backlogSignals struct {
	wakeDrain     chan struct{} // a running drain's subscriptions may have capacity, or a new backlog may be due
	wakeScheduler chan struct{} // the next backlog may be due sooner than scheduleDrainJob has computed
}

func newBacklogSignals() backlogSignals {
	return backlogSignals{wakeDrain: make(chan struct{}, 1), wakeScheduler: make(chan struct{}, 1)}
}

// signalNonBlocking sends on signals unless a signal is already buffered.
func signalNonBlocking(signals chan<- struct{}) {
	select {
	case signals <- struct{}{}:
	default:
	}
}
