package io.tallywatch.core.internal;

import io.tallywatch.core.Connection;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.internal.concurrent.TaskRunner;
import okhttp3.internal.connection.ConnectionListener;

/**
 * An OkHttp client whose threads end with it.
 *
 * <p>Left alone, OkHttp and Okio use global threads that outlive a client by a minute. So this one
 * has a task runner of its own, which takes OkHttp's internal API, and leaves time-outs to {@link
 * TimedSockets}. It speaks HTTP/1.1 only, since HTTP/2 streams cannot use a socket's time-out.
 */
final class Transport {
  private static final int MAX_IDLE_CONNECTIONS = 16;
  private static final long THREAD_END_MILLIS = 2000;

  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final TaskRunner.RealBackend tasks = new TaskRunner.RealBackend(this::newThread);
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, this::newThread, new ThreadPoolExecutor.DiscardPolicy());
  private final TimedSockets sockets;
  private final OkHttpClient client;

  Transport(Connection connection) {
    // A call that ends after close() still schedules clean-up.
    tasks.getExecutor().setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    sockets = new TimedSockets((int) connection.timeout().toMillis(), timer);
    TaskRunner runner = new TaskRunner(tasks, Logger.getLogger(TaskRunner.class.getName()));
    OkHttpClient.Builder builder =
        new OkHttpClient.Builder()
            .taskRunner$okhttp(runner)
            .connectionPool(
                new ConnectionPool(
                    MAX_IDLE_CONNECTIONS,
                    5,
                    TimeUnit.MINUTES,
                    runner,
                    ConnectionListener.Companion.getNONE()))
            .socketFactory(sockets)
            .protocols(List.of(Protocol.HTTP_1_1))
            .followRedirects(false)
            .connectTimeout(connection.timeout())
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO);
    Connection.Tls tls = connection.tls();
    if ("https".equalsIgnoreCase(connection.url().getScheme())) {
      TlsSetup.apply(tls, builder);
    } else {
      // Spares loading the system's trust store.
      builder.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT));
      if (tls.caFile() != null || tls.certFile() != null) {
        System.getLogger("tallywatch.config")
            .log(
                Level.WARNING,
                "verify_tls, tls_cert_file and tls_key_file have no effect on %s; use https://"
                    .formatted(connection));
      }
    }
    client = builder.build();
  }

  Call newCall(Request request) {
    return client.newCall(request);
  }

  void close() {
    client.connectionPool().evictAll();
    sockets.closeAll();
    tasks.getExecutor().shutdownNow();
    timer.shutdownNow();
    try {
      for (Thread thread : threads) {
        thread.join(THREAD_END_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private Thread newThread(Runnable work) {
    threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    Thread thread = new Thread(work, "tallywatch-http");
    thread.setDaemon(true);
    threads.add(thread);
    return thread;
  }
}
