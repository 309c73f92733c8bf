package web

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	"example.com/hookline/internal/auth"
	"example.com/hookline/internal/model"
)

// An edit form includes a revision: a digest of each field as it was when the form was opened. Saving compares it with
// the stored entity, so only a change to one of the form's own fields conflicts.
const revisionField = "revision"

var errStaleEdit = model.Errorf(model.CodeConflict, "",
	"nothing was saved, because someone else saved a change after you opened this form; "+
		"your input is kept, so review the marked fields and save again")

// newPrecondition returns the store's check that the submitted form f is not stale. toValues must
// be the conversion that filled the form.
func newPrecondition[T any](f *form, toValues func(*T) url.Values) model.Precondition[T] {
	return func(stored *T) error {
		if len(f.findStaleFields(toValues(stored))) > 0 {
			return errStaleEdit
		}
		return nil
	}
}

// findStaleFields returns the fields whose stored value differs from both the revision and the submitted value.
func (f *form) findStaleFields(stored url.Values) (names []string) {
	revision := f.parseRevision()
	for name := range revision {
		if digest := digestField(stored, name); digest != revision.Get(name) && digest != digestField(f.Values, name) {
			names = append(names, name)
		}
	}
	return names
}

func (f *form) parseRevision() url.Values {
	revision, _ := url.ParseQuery(f.Get(revisionField)) // on error it still returns every well-formed pair
	return revision
}

// fillEditForm fills an edit form from the stored values. A form that was submitted keeps its input
// and, unless it was stale, its revision.
func (f *form) fillEditForm(stored url.Values) {
	submitted := slices.ContainsFunc(slices.Collect(maps.Keys(stored)), f.Has)
	switch {
	case f.Error == nil || !submitted: // the error may belong to another form on the page
		maps.Copy(f.Values, stored)
	case errors.Is(f.Error, errStaleEdit):
		f.mergeStaleFields(stored)
	default:
		return
	}
	revision := url.Values{}
	for name := range stored {
		if name != checkedEventsField {
			revision.Set(name, digestField(stored, name))
		}
	}
	f.Set(revisionField, revision.Encode())
}

// mergeStaleFields is a three-way merge. A field that the user did not edit takes the stored value,
// so that saving again does not revert it.
func (f *form) mergeStaleFields(stored url.Values) {
	revision := f.parseRevision()
	f.conflicts = map[string]string{}
	for _, name := range f.findStaleFields(stored) {
		if digestField(f.Values, name) != revision.Get(name) {
			f.conflicts[name] = "someone else changed this to “" + normalizeField(stored, name) + "”. Saving replaces that with your input."
			continue
		}
		f.conflicts[name] = "someone else changed this. It now shows their value."
		f.Values[name] = stored[name]
		if name == "events" {
			f.Values[checkedEventsField] = stored[checkedEventsField]
		}
	}
}

// normalizeField returns the text of a field without what a round trip through a browser changes.
func normalizeField(values url.Values, name string) string {
	f := form{Values: values}
	if name == "events" { // which patterns have a checkbox depends on the catalog
		return strings.Join(slices.Sorted(slices.Values(f.getEventPatterns())), ", ")
	}
	return f.getText(name)
}

func digestField(values url.Values, name string) string {
	digest := sha256.Sum256([]byte(normalizeField(values, name)))
	return hex.EncodeToString(digest[:8])
}

// GetErasureCutoff returns the position in the audit log at which a form that may create a customer was opened.
func (rc *requestContext) GetErasureCutoff() string {
	if submitted := rc.Form.Get("erasureCutoff"); submitted != "" && rc.Form.Error != nil {
		return submitted
	}
	return model.NewID[model.AuditID]().String()
}

// withErasureCutoff returns the context for saving a form that may create a customer. The save fails with NotFound if
// that customer was erased after the form was opened.
func (rc *requestContext) withErasureCutoff() context.Context {
	var cutoff model.AuditID
	rc.Form.parseField("erasureCutoff", &cutoff) // if the field is missing, any past erasure rejects the form
	return auth.WithErasureCutoff(rc.ctx, cutoff)
}
