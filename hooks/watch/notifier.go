package watch

import "github.com/fsnotify/fsnotify"

// backlog is how many events wait for the loop before a sweep replaces the rest.
const backlog = 4096

// notifier is what is needed of fsnotify, whose limits a test cannot reach.
type notifier struct {
	add, remove func(dir string) error
	close       func() error
	events      <-chan fsnotify.Event
	errors      <-chan error
}

func systemNotifier() (notifier, error) {
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return notifier{}, err
	}
	return notifier{w.Add, w.Remove, w.Close, w.Events, w.Errors}, nil
}

// drained returns n with a goroutine that always receives from it. While fsnotify
// waits to send, its Add, Remove and Close can wait too, so whoever calls them
// must not be the one who receives.
func (n notifier) drained() notifier {
	events, failures, closed := make(chan fsnotify.Event, backlog), make(chan error, 1), make(chan struct{})
	go n.relay(events, failures, closed)
	return notifier{n.add, n.remove, func() error {
		defer close(closed)
		if n.close == nil {
			return nil
		}
		return n.close()
	}, events, failures}
}

func (n notifier) relay(events chan<- fsnotify.Event, failures chan<- error, closed <-chan struct{}) {
	fail := func(err error) {
		select {
		case failures <- err:
		default: // the one that waits causes the same sweep
		}
	}
	for {
		select {
		case <-closed:
			return
		case err, ok := <-n.errors:
			if !ok {
				return
			}
			fail(err)
		case event, ok := <-n.events:
			if !ok {
				return
			}
			select {
			case events <- event:
			default:
				fail(fsnotify.ErrEventOverflow)
			}
		}
	}
}
