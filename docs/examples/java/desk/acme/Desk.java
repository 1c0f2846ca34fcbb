package acme;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

public class Desk {
    private static ServerSocket server;

    public static int open() throws IOException {
        server = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
        return server.getLocalPort();
    }

    public static String visit(int port) {
        try (Socket socket = new Socket("localhost", port)) {
            return "connected";
        } catch (IOException e) {
            return e.getMessage().replace(String.valueOf(port), "PORT");
        }
    }
}
