package service

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/tidwall/gjson"
)

const (
	defaultTries   = 8
	defaultMaxWait = 5 * time.Minute
	defaultEvery   = 100 * time.Millisecond
)

var errConnection = errors.New("the connection failed")

// A Refusal is an error that says nothing of the document, such as a wrong key or address.
type Refusal struct{ error }

// An exchange is one call: a request, its retries, and any polls.
type exchange struct {
	*Client
	// allowed is the time for the call, or 0 for no limit.
	allowed time.Duration
	// start is when the latest try of the first request was sent, and arrived when the last reply ended.
	start, arrived time.Time
	retries        int
	// taken says that the service may have done the work, and so may bill it.
	taken bool
}

// A reply is a response with its body.
type reply struct {
	*http.Response
	body []byte
}

// run returns the body that holds the answer.
func (e *exchange) run(ctx context.Context, r request) ([]byte, error) {
	body, err := e.retry(ctx, func() (reply, error) {
		e.start = time.Now() // The tries that were turned away do not count.
		timed, cancel := e.limit(ctx)
		defer cancel()
		got, err := e.send(timed, r)
		e.taken = err == nil && !e.busy(got) && (got.StatusCode < 300 || got.StatusCode >= 500) || err != nil && !errors.As(err, new(Refusal))
		// A missing key or route is the same for every document.
		if err == nil && !e.busy(got) && (got.StatusCode/100 == 3 || slices.Contains([]int{401, 402, 403, 404, 405, 407}, got.StatusCode)) {
			err = Refusal{e.statusError(got)}
		}
		return got, err
	})
	if err != nil || e.Poll == nil {
		return body, err
	}
	timed, cancel := e.limit(ctx)
	defer cancel()
	body, err = e.poll(timed, r, body)
	if refusal, ok := errors.AsType[Refusal](err); ok { // The job was taken, and is lost.
		err = refusal.error
	}
	return body, err
}

func (e *exchange) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if e.allowed == 0 {
		return ctx, func() {}
	}
	return context.WithDeadline(ctx, e.start.Add(e.allowed))
}

func (e *exchange) busy(got reply) bool {
	if e.Retry.Statuses == nil {
		return got.StatusCode == http.StatusTooManyRequests
	}
	return slices.Contains(e.Retry.Statuses, got.StatusCode)
}

// retry calls try for as long as the service is busy, and returns the body of a success.
func (e *exchange) retry(ctx context.Context, try func() (reply, error)) ([]byte, error) {
	tries := 0
	got, err := backoff.Retry(ctx, func() (reply, error) {
		tries++
		got, err := try()
		switch {
		case err != nil || !e.busy(got):
			return got, backoff.Permanent(err)
		case retryAfter(got.Header) > 0:
			return got, &backoff.RetryAfterError{Duration: retryAfter(got.Header)}
		}
		return got, errors.New("busy")
	}, backoff.WithMaxTries(uint(cmp.Or(e.Retry.Tries, defaultTries))), backoff.WithMaxElapsedTime(duration(e.Retry.MaxWait, defaultMaxWait)))
	e.retries += tries - 1
	switch {
	case ctx.Err() != nil && err != nil:
		return nil, ctx.Err()
	case got.Response != nil && e.busy(got):
		return nil, fmt.Errorf("still busy at try %d (see http.retry): %w", tries, e.statusError(got))
	case err != nil:
		return nil, err
	case got.StatusCode/100 != 2:
		return nil, e.statusError(got)
	}
	return got.body, nil
}

// retryAfter reads the header in either of its forms, or returns 0.
func retryAfter(header http.Header) time.Duration {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	if date, err := http.ParseTime(text); err == nil {
		return time.Until(date)
	}
	return 0
}

func (e *exchange) statusError(got reply) error {
	status := strings.TrimSpace(fmt.Sprint("HTTP ", got.StatusCode, " ", http.StatusText(got.StatusCode)))
	if got.StatusCode/100 == 3 {
		return errors.New(status + ": no redirect is followed, lest a key go with it; set the url to the final address")
	}
	return errors.New(strings.TrimSuffix(status+": "+e.excerpt(string(got.body)), ": "))
}

// send makes one request, and reads its reply to the end.
func (e *exchange) send(ctx context.Context, r request) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, r.method, e.server.address(r.url), bytes.NewReader(r.body))
	if err != nil {
		return reply{}, Refusal{errors.New("the url is not valid once it is filled in")}
	}
	req.Header, req.Host = r.header, r.header.Get("Host")
	response, err := e.http.Do(req)
	if err != nil {
		return reply{}, transportError(ctx, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, e.replyLimit+1))
	e.arrived = time.Now()
	switch {
	case err != nil:
		return reply{}, transportError(ctx, fmt.Errorf("its reply broke off: %w", err))
	case int64(len(body)) > e.replyLimit:
		return reply{}, fmt.Errorf("its reply is over the limit of %d MiB", e.replyLimit>>20)
	}
	return reply{response, body}, nil
}

// transportError leaves the address out, which may come from the environment.
func transportError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if whole, ok := errors.AsType[*url.Error](err); ok {
		err = whole.Err
	}
	network, ok := errors.AsType[*net.OpError](err)
	switch {
	case ok && (network.Op == "dial" || network.Op == "proxyconnect"):
		return Refusal{fmt.Errorf("the service cannot be reached: %s", network.Err.Error())}
	case errors.As(err, new(*tls.CertificateVerificationError)) || errors.Is(err, http.ErrSchemeMismatch):
		return Refusal{err}
	case ok:
		err = network.Err
	}
	return fmt.Errorf("%w: %s", errConnection, err.Error())
}

// poll follows a job until it ends, and returns the body that holds its result. The
// service works on meanwhile, so every wait counts.
func (e *exchange) poll(ctx context.Context, first request, body []byte) ([]byte, error) {
	p := e.Poll
	id := gjson.GetBytes(body, p.ID).String()
	if id == "" {
		return nil, fmt.Errorf("its reply has no job at %s: %s", p.ID, e.excerpt(string(body)))
	}
	get := func(place string) ([]byte, error) {
		// Without a url, the job's id is its address.
		base, _ := url.Parse(e.server.address(first.url))
		address, err := base.Parse(cmp.Or(strings.ReplaceAll(place, "{id}", escapeAll(id)), id))
		if err != nil || address.Scheme != base.Scheme || address.Host != base.Host {
			return nil, errors.New("its job lies at another host, to which no key is sent")
		}
		header := first.header.Clone()
		header.Del("Content-Type")
		return e.retry(ctx, func() (reply, error) { return e.send(ctx, request{http.MethodGet, address.String(), header, nil}) })
	}
	for {
		status, err := get(p.URL)
		state := gjson.GetBytes(status, p.State)
		switch {
		case err != nil:
			return nil, err
		case !state.Exists():
			return nil, fmt.Errorf("its job has no state at %s: %s", p.State, e.excerpt(string(status)))
		case slices.Contains(p.Failed, state.String()):
			return nil, errors.New("its job failed: " + e.excerpt(string(status)))
		case slices.Contains(p.Done, state.String()) && p.Result == "":
			return status, nil
		case slices.Contains(p.Done, state.String()):
			return get(p.Result)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(duration(p.Every, defaultEvery)):
		}
	}
}
