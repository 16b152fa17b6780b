package io.tallywatch.core.internal;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes sockets that time out by themselves, and that move data in large pieces where Okio would
 * make a system call for every 8 KiB.
 */
final class TimedSockets extends SocketFactory {
  private static final int BUFFER_BYTES = 128 * 1024;

  private final int timeoutMillis;
  private final ScheduledExecutorService timer;
  private final Set<TimedSocket> open = ConcurrentHashMap.newKeySet();

  TimedSockets(int timeoutMillis, ScheduledExecutorService timer) {
    this.timeoutMillis = timeoutMillis;
    this.timer = timer;
  }

  @Override
  public Socket createSocket() throws IOException {
    TimedSocket socket = new TimedSocket();
    open.add(socket);
    socket.setSoTimeout(timeoutMillis);
    socket.setTcpNoDelay(true);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    throw unconnectedOnly();
  }

  void closeAll() {
    open.forEach(TimedSocket::abort);
  }

  private static SocketException unconnectedOnly() {
    return new SocketException("OkHttp connects its sockets itself");
  }

  private final class TimedSocket extends Socket {
    private @Nullable InputStream in;
    private @Nullable OutputStream out;
    private @Nullable Future<?> watch;
    private volatile boolean writing;
    private volatile long writeBegan;
    private volatile boolean stalled;

    /** OkHttp is told to have no time-out, and passes that on as 0. */
    @Override
    public synchronized void setSoTimeout(int millis) throws SocketException {
      super.setSoTimeout(millis == 0 ? timeoutMillis : millis);
    }

    @Override
    public synchronized InputStream getInputStream() throws IOException {
      if (in == null) {
        in = new BufferedInputStream(super.getInputStream(), BUFFER_BYTES);
      }
      return in;
    }

    @Override
    public synchronized OutputStream getOutputStream() throws IOException {
      if (out == null) {
        out = new BufferedOutputStream(new WatchedOutput(super.getOutputStream()), BUFFER_BYTES);
        // The system has no time-out for writes.
        long period = Math.max(10, timeoutMillis / 4);
        watch = timer.scheduleWithFixedDelay(this::endStall, period, period, TimeUnit.MILLISECONDS);
      }
      return out;
    }

    @Override
    public synchronized void close() throws IOException {
      open.remove(this);
      if (watch != null) {
        watch.cancel(false);
      }
      super.close();
    }

    private void endStall() {
      if (writing && System.nanoTime() - writeBegan > timeoutMillis * 1_000_000L) {
        stalled = true;
        abort();
      }
    }

    private void abort() {
      try {
        close();
      } catch (IOException expected) {
        // Nothing more can be done with a socket that fails to close.
      }
    }

    private final class WatchedOutput extends FilterOutputStream {
      WatchedOutput(OutputStream target) {
        super(target);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        writeBegan = System.nanoTime();
        writing = true;
        try {
          super.out.write(bytes, offset, length);
        } catch (IOException e) {
          throw stalled ? new SocketTimeoutException("write timed out") : e;
        } finally {
          writing = false;
        }
      }
    }
  }
}
