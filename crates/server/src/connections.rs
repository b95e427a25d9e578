//! Accepts connections until a signal comes.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use crate::limits::Limits;

/// Further connections wait in the system's backlog. There are always more than the queue has places.
const SPARE_CONNECTIONS: usize = 4096;
/// A request's line and headers. Some clients send the text in the query string.
const HEAD_BYTES: usize = 128 << 10;

pub async fn accept(
    listener: std::net::TcpListener,
    router: Router,
    limits: Limits,
    on_ready: impl FnOnce(),
    on_hangup: impl Fn() + Send + Sync + 'static,
) -> io::Result<()> {
    // The default backlog overflows in a burst, and the clients then wait for seconds instead of hearing 429.
    socket2::SockRef::from(&listener).listen(SPARE_CONNECTIONS as i32)?;
    listener.set_nonblocking(true)?;
    let (listener, mut signals) = (TcpListener::from_std(listener)?, Signals::new()?);
    let (graceful, places) = (
        GracefulShutdown::new(),
        Arc::new(Semaphore::new(limits.requests + SPARE_CONNECTIONS)),
    );
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(limits.read_time)
        .max_buf_size(HEAD_BYTES);
    call_on_hangup(on_hangup)?;
    on_ready();
    loop {
        let next = async {
            (
                Arc::clone(&places).acquire_owned().await,
                listener.accept().await,
            )
        };
        let (place, accepted) = tokio::select! {
            next = next => next,
            () = signals.next() => break,
        };
        let stream =
            match accepted.and_then(|(stream, _)| stream.set_nodelay(true).map(|()| stream)) {
                Ok(stream) => stream,
                Err(error) => {
                    log::warn!("cannot accept a connection: {error}; check `ulimit -n`");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                }
            };
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(limits.read_time));
        let connection = http.serve_connection(
            TokioIo::new(Box::pin(stream)),
            TowerToHyperService::new(router.clone()),
        );
        let connection = graceful.watch(connection);
        tokio::spawn(async move { drop((connection.await, place)) });
    }
    drop(listener);
    log::info!("finishing the requests in flight; a second signal ends them");
    tokio::select! {
        () = graceful.shutdown() => {}
        () = signals.next() => {}
    }
    Ok(())
}

#[cfg(unix)]
fn call_on_hangup(call: impl Fn() + Send + Sync + 'static) -> io::Result<()> {
    let mut hangups = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?;
    tokio::spawn(async move {
        while hangups.recv().await.is_some() {
            tokio::task::block_in_place(&call);
        }
    });
    Ok(())
}

/// Windows has no such signal.
#[cfg(windows)]
fn call_on_hangup(_: impl Fn()) -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 2]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([
            signal(SignalKind::terminate())?,
            signal(SignalKind::interrupt())?,
        ]))
    }

    async fn next(&mut self) {
        let [terminate, interrupt] = &mut self.0;
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) {
        self.0.recv().await;
    }
}
