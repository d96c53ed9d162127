//! One QUIC connection. Messages go each way on one stream, each after its length.

use std::collections::VecDeque;
use std::time::Instant;

use quinn_proto::{Connection, ConnectionError, Dir, StreamId};

use crate::transport::aside::plain;
use crate::transport::{Event, Farewell, Peer};

/// Of what a client sends, in a second. An honest one sends about a tenth of it.
const MAX_PACKETS: u32 = 600;
const MAX_BYTES: usize = 512 << 10;

pub struct Link {
    pub peer: Peer,
    pub connection: Connection,
    pub outgoing: VecDeque<u8>,
    /// Whether a whole message has come.
    pub has_spoken: bool,
    incoming: Vec<u8>,
    /// Out, and in.
    streams: [Option<StreamId>; 2],
    max_message_bytes: usize,
    /// Since when, and the datagrams or messages, and their bytes.
    meter: (Instant, u32, usize),
}

fn farewell(error: ConnectionError) -> Farewell {
    match error {
        ConnectionError::ApplicationClosed(own) => Farewell {
            is_orderly: own.error_code.into_inner() == 0,
            reason: plain(&String::from_utf8_lossy(&own.reason)),
        },
        ConnectionError::TimedOut => Farewell::failure("there is no answer"),
        other => Farewell::failure(plain(&other.to_string())),
    }
}

impl Link {
    pub fn new(peer: Peer, connection: Connection, max_message_bytes: usize) -> Self {
        Self {
            peer,
            connection,
            outgoing: VecDeque::new(),
            has_spoken: false,
            incoming: Vec::new(),
            streams: [None; 2],
            max_message_bytes,
            meter: (Instant::now(), 0, 0),
        }
    }

    pub fn close(&mut self, now: Instant, farewell: &Farewell) {
        self.connection.close(now, u8::from(!farewell.is_orderly).into(), farewell.reason.clone().into());
    }

    pub fn read(&mut self, now: Instant, events: &mut Vec<Event>) {
        let mut ending = None;
        while let Some(event) = self.connection.poll() {
            match event {
                quinn_proto::Event::Connected => events.push(Event::Connected(self.peer)),
                quinn_proto::Event::ConnectionLost { reason } => ending = Some(farewell(reason)),
                _ => {}
            }
        }
        if now.duration_since(self.meter.0).as_secs() >= 1 {
            self.meter = (now, 0, 0);
        }
        let (first, is_server) = (events.len(), self.connection.side().is_server());
        if !self.connection.is_handshaking() {
            events.extend(
                std::iter::from_fn(|| self.connection.datagrams().recv())
                    .map(|own| Event::Datagram(self.peer, own.into())),
            );
            let is_sound = self.read_messages(events).is_some();
            for event in &events[first..] {
                if let Event::Datagram(_, bytes) | Event::Message(_, bytes) = event {
                    self.meter = (self.meter.0, self.meter.1 + 1, self.meter.2 + bytes.len());
                }
            }
            if !self.connection.is_closed()
                && (!is_sound || (is_server && (self.meter.1 > MAX_PACKETS || self.meter.2 > MAX_BYTES)))
            {
                events.truncate(first);
                self.close(now, ending.insert(Farewell::failure("too much was sent")));
            }
        }
        events.extend(ending.map(|own| Event::Closed(self.peer, own)));
    }

    /// `None` if one is too long.
    fn read_messages(&mut self, events: &mut Vec<Event>) -> Option<()> {
        self.streams[1] = self.streams[1].or_else(|| self.connection.streams().accept(Dir::Uni));
        if let Some(Ok(mut chunks)) =
            self.streams[1].map(|id| self.connection.recv_stream(id)).as_mut().map(|own| own.read(true))
        {
            while let Ok(Some(chunk)) = chunks.next(usize::MAX) {
                self.incoming.extend_from_slice(&chunk.bytes);
            }
            _ = chunks.finalize();
        }
        let mut rest = &self.incoming[..];
        while let Some((length, after)) = rest.split_first_chunk() {
            let length =
                Some(u32::from_le_bytes(*length) as usize).filter(|own| *own <= self.max_message_bytes)?;
            let Some((message, after)) = after.split_at_checked(length) else { break };
            events.push(Event::Message(self.peer, message.to_vec()));
            (rest, self.has_spoken) = (after, true);
        }
        self.incoming.drain(..self.incoming.len() - rest.len());
        Some(())
    }

    /// As much as the stream has room for.
    pub fn write(&mut self) {
        while !self.outgoing.is_empty() && !self.connection.is_closed() {
            self.streams[0] = self.streams[0].or_else(|| self.connection.streams().open(Dir::Uni));
            match self.streams[0].map(|id| self.connection.send_stream(id).write(self.outgoing.as_slices().0))
            {
                Some(Ok(count @ 1..)) => drop(self.outgoing.drain(..count)),
                _ => return,
            }
        }
    }
}
