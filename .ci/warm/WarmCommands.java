import io.sluice.app.cli.Cli;
import io.sluice.app.forward.Invocation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs the commands that the script {@code sluice} beside it sends, one after the other in one JVM.
 * A request is the folder and the arguments, and an answer the exit status and both outputs, each
 * with NUL between its parts.
 */
final class WarmCommands {
  private WarmCommands() {}

  public static void main(String[] socket) throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket[0]));
      while (true) {
        try (SocketChannel client = server.accept()) {
          answer(client);
        }
      }
    }
  }

  private static void answer(SocketChannel client) throws IOException {
    byte[] request = Channels.newInputStream(client).readAllBytes();
    List<String> words = List.of(new String(request, StandardCharsets.UTF_8).split("\0", -1));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    List<String> arguments = words.subList(1, words.size());
    int status = Cli.run(new Invocation(arguments, Path.of(words.get(0)), "ci", false, out, err));
    OutputStream answer = Channels.newOutputStream(client);
    answer.write((status + "\0").getBytes(StandardCharsets.UTF_8));
    out.writeTo(answer);
    answer.write(0);
    err.writeTo(answer);
  }
}
