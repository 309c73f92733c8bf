// Package interop contains only tests. In them, third-party libraries and the manual's example
// programs verify the requests that Hookline sends, and sign the requests that it receives.
package interop
