// Package testsmtp is a real SMTP server on loopback.
package testsmtp

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/http/httptest"
	"net/mail"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/stretchr/testify/require"
)

// Login is the only user and password that the server accepts, percent-encoded for a URL.
const Login = "us%40er:p%3Ass"

// A Security is the way in which the server offers TLS.
type Security int

// The TLS modes.
const (
	Plain Security = iota
	StartTLS
	Implicit
)

// A Mail is a decoded message that the server accepted.
type Mail struct {
	To, Subject, Body string
	Header            mail.Header
	Encrypted         bool
	HelloName         string // the client's name in EHLO
}

// A Server accepts mail from authenticated clients.
type Server struct {
	Address        string
	Roots          *x509.CertPool
	RecipientError atomic.Pointer[smtp.SMTPError] // if not nil, the response to RCPT
	RejectedCount  atomic.Int64

	mu    sync.Mutex
	mails []Mail
}

// Start starts a server, which stops when the test ends.
func Start(t testing.TB, security Security) *Server {
	t.Helper()
	issuer := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	issuer.Close()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	s := &Server{Address: listener.Addr().String(), Roots: x509.NewCertPool()}
	s.Roots.AddCert(issuer.Certificate())

	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: conn}, nil }))
	server.AllowInsecureAuth, server.ErrorLog = true, log.New(io.Discard, "", 0)
	config := &tls.Config{Certificates: issuer.TLS.Certificates}
	switch security {
	case StartTLS:
		server.TLSConfig = config
	case Implicit:
		listener = tls.NewListener(listener, config)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = listener.Close(), server.Close() })
	return s
}

// Mails returns the messages accepted so far.
func (s *Server) Mails() []Mail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clip(s.mails)
}

type session struct {
	server          *Server
	conn            *smtp.Conn
	isAuthenticated bool
	to              []string
}

func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		s.isAuthenticated = user == "us@er" && password == "p:ss"
		if !s.isAuthenticated {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (s *session) Mail(string, *smtp.MailOptions) error {
	if !s.isAuthenticated {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	if rejection := s.server.RecipientError.Load(); rejection != nil {
		s.server.RejectedCount.Add(1)
		return rejection
	}
	s.to = append(s.to, to)
	return nil
}

func (s *session) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	body, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	if err != nil {
		return err
	}
	subject, err := new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
	_, encrypted := s.conn.TLSConnectionState()
	s.server.mu.Lock()
	defer s.server.mu.Unlock()
	s.server.mails = append(s.server.mails, Mail{
		To: strings.Join(s.to, ","), Subject: subject, Body: string(bytes.ReplaceAll(body, []byte("\r"), nil)),
		Header: message.Header, Encrypted: encrypted, HelloName: s.conn.Hostname(),
	})
	return err
}

func (s *session) Reset()      { s.to = nil }
func (*session) Logout() error { return nil }
