package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/hookline/internal/model"
	"example.com/hookline/store"
)

// A requestContext is the state of one request to a site. Templates read its exported fields and methods.
type requestContext struct {
	*site
	echoCtx echo.Context
	ctx     context.Context

	basePath     string // site.basePath, followed in a portal session by the customer's scope
	pagePath     string // the page's own path, if it may be rendered in response to a POST to another path
	sessionToken string
	Actor        model.Actor // zero without a session
	Form         *form       // the query parameters and posted values

	CustomerName string // of a portal session; may be empty

	openablePaths map[string]bool // resolveLink's cache: whether the actor can open each path
}

// A handler writes a response, or returns an error to be rendered as the error page.
type handler func(*requestContext) error

const (
	maxFormBytes   = 1 << 20
	requestTimeout = 50 * time.Second // a test request may wait 30 seconds for its endpoint
)

// allowAnonymous adapts a handler to Echo without requiring a session. It parses the form and renders any error.
func (s *site) allowAnonymous(handle handler) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), requestTimeout)
		defer cancel()
		rc := &requestContext{
			site: s, basePath: s.basePath, echoCtx: c, ctx: ctx,
			Form: &form{Values: url.Values{}}, openablePaths: map[string]bool{},
		}
		err := rc.parseForm()
		if err == nil {
			err = handle(rc)
		}
		if err != nil {
			return rc.renderError(err)
		}
		return nil
	}
}

// parseForm sets Form. It rejects cross-origin POSTs, bodies over maxFormBytes, and values that are not valid text.
func (rc *requestContext) parseForm() error {
	r := rc.echoCtx.Request()
	if rc.crossOriginProtection.Check(r) != nil {
		return errForgedRequest
	}
	r.Body = http.MaxBytesReader(rc.echoCtx.Response().Writer, r.Body, maxFormBytes)
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return model.Errorf(model.CodeTooLarge, "", "the form is larger than the limit of 1 MiB; go back and shorten it")
	}
	if err != nil {
		return model.Errorf(model.CodeBadRequest, "", "the query string or the form data is malformed")
	}
	for name, values := range r.Form {
		if err := model.ValidateText(name, strings.Join(values, ""), maxFormBytes); err != nil {
			return err
		}
	}
	if !r.PostForm.Has("secret") {
		r.Form.Del("secret") // a crafted link must not prefill a secret in a collapsed form section
	}
	rc.Form.Values = r.Form
	return nil
}

// handleForm returns a handler that runs action. If action returns a form error, showForm renders the form again with
// that error.
func handleForm(action, showForm handler) handler {
	return func(rc *requestContext) error {
		if err := action(rc); !rc.captureFormError(err) {
			return err
		}
		return showForm(rc)
	}
}

// handleFormWithID is handleForm for handlers that take the :id path parameter.
func handleFormWithID[K model.IDKind](action, showForm func(*requestContext, model.ID[K]) error) handler {
	return handleForm(withID(action), withID(showForm))
}

// captureFormError reports whether err is one that the user can fix in the form, and if so stores it in Form.Error.
func (rc *requestContext) captureFormError(err error) bool {
	switch model.GetErrorCode(err) {
	case model.CodeInvalid, model.CodeConflict, model.CodeTooLarge, model.CodeRateLimited:
		rc.Form.Error = store.ToPublicError(err)
		return true
	default:
		return false
	}
}

func (rc *requestContext) getPaging() model.Paging {
	return model.Paging{Cursor: rc.Form.Get("cursor")}
}

// loadListPage calls list with the request's cursor. If a filter or the cursor is invalid, it returns an empty page
// and sets Form.Error.
func (rc *requestContext) loadListPage[T any](list func(model.Paging) (model.Page[T], error)) (page model.Page[T], err error) {
	if err = rc.Form.parseErr; err == nil {
		page, err = list(rc.getPaging())
	}
	if rc.captureFormError(err) {
		return model.Page[T]{}, nil
	}
	return page, err
}

var errPageNotFound = model.Errorf(model.CodeNotFound, "", "there is no such page")

// withID returns a handler that parses the :id path parameter and passes it to handle.
func withID[K model.IDKind](handle func(*requestContext, model.ID[K]) error) handler {
	return func(rc *requestContext) error {
		var id model.ID[K]
		if id.UnmarshalText([]byte(rc.echoCtx.Param("id"))) != nil {
			return errPageNotFound
		}
		return handle(rc, id)
	}
}

// getRelativePath returns the request's path without the site's prefix and the portal's scope.
func (rc *requestContext) getRelativePath() string {
	path := strings.TrimPrefix(rc.echoCtx.Request().URL.Path, "/"+rc.name)
	if scope := rc.echoCtx.Param(scopeParam); scope != "" {
		return strings.TrimPrefix(path, scopePrefix+scope)
	}
	return path
}

// getRelativeURI returns getRelativePath, escaped, with the request's query.
func (rc *requestContext) getRelativeURI() string {
	return (&url.URL{Path: rc.getRelativePath(), RawQuery: rc.echoCtx.Request().URL.RawQuery}).String()
}

func (rc *requestContext) redirect(path string) error {
	return rc.echoCtx.Redirect(http.StatusSeeOther, rc.basePath+path)
}

// redirectWithFlash redirects to path, where message is shown once.
func (rc *requestContext) redirectWithFlash(path, message string) error {
	rc.setFlash(rc.basePath+path, message)
	return rc.redirect(path)
}

// buildURL returns path with a query string. query alternates names and values; an empty value removes the parameter.
func buildURL(path string, query ...string) string {
	values := url.Values{}
	for i := 0; i < len(query); i += 2 {
		if name, value := query[i], query[i+1]; value == "" {
			values.Del(name)
		} else {
			values.Set(name, value)
		}
	}
	if len(values) == 0 {
		return path
	}
	return path + "?" + values.Encode()
}
