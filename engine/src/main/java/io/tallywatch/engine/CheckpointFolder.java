package io.tallywatch.engine;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;
import static java.util.stream.Collectors.toSet;

import io.tallywatch.core.ErrorKind;
import io.tallywatch.core.TallywatchException;
import io.tallywatch.core.internal.Internal;
import io.tallywatch.engine.CheckpointFile.UnusableException;
import io.tallywatch.engine.JobCheckpoint.Part;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which an engine keeps the checkpoints of its live jobs. One engine at a time uses
 * it. To make the next one start afresh:
 *
 * <pre>{@code
 * CheckpointFolder.clear(Path.of("data/checkpoints"));
 * }</pre>
 */
@Internal
public final class CheckpointFolder {
  private static final System.Logger LOG = System.getLogger("tallywatch.state");
  private static final String REFITTED = ", and what it lost is refitted from history";

  private final Path folder;
  private final FolderLock lock;
  private final AtomicLong drafts = new AtomicLong();

  /** Checkpoints that must not be overwritten, each with the name that it gets first. */
  private final Map<Path, Path> toSetAside = new HashMap<>();

  /**
   * What a job found.
   *
   * @param checkpoint null if there was none, or none whose head could be used
   * @param restored the names of the parts that have their state back
   * @param problem why the file is set aside, fit to show; null if it is not
   */
  record Loaded(
      @Nullable JobCheckpoint checkpoint,
      Set<String> restored,
      long bytes,
      @Nullable String problem) {}

  private CheckpointFolder(Path folder, FolderLock lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** Creates the folder if need be, and holds it until {@link #close}. */
  static CheckpointFolder open(Path path) {
    Path folder = path.toAbsolutePath();
    FolderLock lock = null;
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      if (!Files.isWritable(folder)) {
        throw new IOException("it is read-only for this user");
      }
      lock = FolderLock.tryTake(folder);
      if (lock == null) {
        throw new TallywatchException(
            ErrorKind.BAD_CONFIG,
            ("the checkpoint folder %s is in use by another tallywatch process;"
                    + " stop that one, or give each its own --data-dir")
                .formatted(folder));
      }
      for (Path file : ownFiles(folder)) {
        if (CheckpointNames.isDraft(file)) {
          Files.delete(file);
        }
      }
      return new CheckpointFolder(folder, lock);
    } catch (IOException e) {
      if (lock != null) {
        lock.close();
      }
      throw new TallywatchException(
          ErrorKind.BAD_CONFIG,
          "cannot keep checkpoints in %s (%s); make it writable, or choose another --data-dir"
              .formatted(folder, reason(e)),
          e);
    }
  }

  /**
   * Deletes the checkpoints in a folder, which need not exist. All other files stay, and so do
   * checkpoints in a later release's format.
   *
   * @return the number of files deleted
   * @throws TallywatchException if an engine is using them, or they cannot be deleted
   */
  public static int clear(Path folder) {
    try {
      if (!Files.isDirectory(folder) || ownFiles(folder).isEmpty()) {
        return 0;
      }
    } catch (IOException e) {
      throw cannotDelete(folder, e);
    }
    CheckpointFolder opened = open(folder);
    try {
      return opened.retainOnly(List.of());
    } finally {
      opened.close();
    }
  }

  /**
   * Replaces the job's checkpoint in one step, and returns its size. A failure leaves the old one.
   * Different jobs may save at once.
   */
  long save(JobCheckpoint checkpoint, List<Part> parts) {
    Path file = folder.resolve(CheckpointNames.of(checkpoint.job()));
    Path draft = CheckpointNames.draft(file, drafts.incrementAndGet());
    try {
      requireLock();
      Files.createFile(draft);
      long bytes = CheckpointFile.write(draft, checkpoint, parts);
      publish(draft, file);
      syncFolder();
      return bytes;
    } catch (IOException e) {
      throw cannotSave(file, reason(e), "free some space there, or make the folder writable", e);
    } catch (RuntimeException e) {
      throw cannotSave(file, "a model failed: " + e, "report this to the model's author", e);
    } finally {
      discard(draft);
    }
  }

  private synchronized void publish(Path draft, Path file) throws IOException {
    requireLock();
    setAside(file);
    Files.move(draft, file, ATOMIC_MOVE);
  }

  /** Makes the rename outlast a power cut. This kind of channel is not closed by an interrupt. */
  private void syncFolder() {
    try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(folder, READ)) {
      channel.force(true);
    } catch (IOException e) {
      // Not every file system can. The worst outcome is the checkpoint before, which is whole.
      LOG.log(Level.DEBUG, "cannot sync " + folder, e);
    }
  }

  private static void discard(Path draft) {
    try {
      Files.deleteIfExists(draft);
    } catch (IOException e) {
      LOG.log(Level.DEBUG, "the next start will delete " + draft, e);
    }
  }

  /**
   * Gives each part its saved state, if its identity is unchanged and the state is sound.
   *
   * @throws TallywatchException if the file cannot be read. That says nothing against its content,
   *     so the job should try again, not start afresh
   */
  Loaded load(String job, List<Part> parts) {
    Path path = folder.resolve(CheckpointNames.of(job));
    if (Files.notExists(path)) {
      return new Loaded(null, Set.of(), 0, null);
    }
    try {
      try (CheckpointFile file = new CheckpointFile(path)) {
        JobCheckpoint checkpoint = file.readHead();
        if (!checkpoint.job().equals(job)) {
          throw new UnusableException(false, "it belongs to another job");
        }
        return restore(path, file, checkpoint, parts);
      } catch (UnusableException e) {
        String problem = condemn(path, e.newer, e.getMessage());
        setAside(path);
        return new Loaded(null, Set.of(), 0, parts.isEmpty() ? problem : problem + REFITTED);
      }
    } catch (IOException e) {
      throw new TallywatchException(
          ErrorKind.UNAVAILABLE,
          ("cannot load the checkpoint %s (%s); check the disk and the permissions,"
                  + " or delete the file to refit from history")
              .formatted(path, reason(e)),
          e);
    }
  }

  /**
   * A file that is partly good keeps its name until the next save, in case of a crash till then.
   */
  private Loaded restore(Path path, CheckpointFile file, JobCheckpoint checkpoint, List<Part> parts)
      throws IOException {
    Set<String> restored = new HashSet<>();
    List<String> faults = new ArrayList<>();
    boolean newer = false;
    for (Part part : parts) {
      try {
        if (file.restore(part)) {
          restored.add(part.name());
        }
      } catch (UnusableException e) {
        faults.add(part.name() + ": " + e.getMessage());
        newer |= e.newer;
      }
    }
    String problem =
        faults.isEmpty() ? null : condemn(path, newer, String.join("; ", faults)) + REFITTED;
    return new Loaded(checkpoint, Set.copyOf(restored), file.size(), problem);
  }

  private synchronized String condemn(Path file, boolean newer, @Nullable String why) {
    Path aside = newer ? CheckpointNames.newer(file) : CheckpointNames.damaged(file);
    toSetAside.put(file, aside);
    return "the checkpoint %s %s (%s); it is set aside as %s"
        .formatted(
            file, newer ? "comes from a later release" : "is damaged", why, aside.getFileName());
  }

  private synchronized void setAside(Path file) throws IOException {
    Path aside = toSetAside.get(file);
    if (aside != null && !Files.notExists(file)) {
      requireLock();
      Files.move(file, aside, ATOMIC_MOVE);
    }
    toSetAside.remove(file);
  }

  /** Deletes the checkpoints of all other jobs, and returns the number of files. */
  synchronized int retainOnly(Collection<String> jobs) {
    Set<String> kept = jobs.stream().map(CheckpointNames::of).collect(toSet());
    int deleted = 0;
    try {
      requireLock();
      for (Path file : ownFiles(folder)) {
        // A draft belongs to a save that is under way.
        if (!kept.contains(CheckpointNames.checkpointOf(file))
            && !CheckpointNames.isDraft(file)
            && !hasNewerFormat(file)) {
          Files.delete(file);
          deleted++;
        }
      }
    } catch (IOException e) {
      throw cannotDelete(folder, e);
    }
    return deleted;
  }

  private static boolean hasNewerFormat(Path path) throws IOException {
    try (CheckpointFile file = new CheckpointFile(path)) {
      return file.format() > CheckpointFile.FORMAT;
    } catch (UnusableException e) {
      return false;
    }
  }

  static List<Path> ownFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> CheckpointNames.checkpointOf(file) != null && Files.isRegularFile(file))
          .toList();
    }
  }

  /** Frees the folder. A save that is still under way fails, and replaces nothing. */
  synchronized void close() {
    lock.close();
  }

  private void requireLock() throws IOException {
    if (!lock.isHeld()) {
      throw new IOException("the engine has stopped");
    }
  }

  private static TallywatchException cannotSave(
      Path file, String reason, String advice, Exception cause) {
    return new TallywatchException(
        ErrorKind.UNAVAILABLE,
        "cannot save the checkpoint %s (%s), so a restart would resume from the last one saved; %s"
            .formatted(file, reason, advice),
        cause);
  }

  private static TallywatchException cannotDelete(Path folder, IOException cause) {
    return new TallywatchException(
        ErrorKind.UNAVAILABLE,
        "cannot delete unused checkpoints in %s (%s); check the folder's permissions"
            .formatted(folder, reason(cause)),
        cause);
  }

  /** The commonest failures have nothing but a path for a message. */
  static String reason(IOException failure) {
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (failure instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " is in the way";
    }
    if (failure instanceof FileSystemException system && system.getReason() != null) {
      return system.getReason();
    }
    return failure.getMessage() != null ? failure.getMessage() : failure.toString();
  }
}
