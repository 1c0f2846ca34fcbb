import com.sun.net.httpserver.*;
import java.io.File;
import java.net.*;
import java.net.http.*;
import java.security.KeyStore;
import javax.net.ssl.*;

/** HttpClient calls a local server over TLS. */
public class Main {
    static SSLContext contextWithOwnKey() throws Exception {
        char[] password = "secret".toCharArray();
        KeyStore store = KeyStore.getInstance(new File("keys.p12"), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("SunX509");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    public static void main(String[] args) throws Exception {
        SSLContext context = contextWithOwnKey();
        HttpsServer server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", exchange -> {
            byte[] body = new String(exchange.getRequestBody().readAllBytes()).toUpperCase().getBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        try {
            HttpClient client = HttpClient.newBuilder().sslContext(context).proxy(HttpClient.Builder.NO_PROXY).build();
            URI address = URI.create("https://localhost:" + server.getAddress().getPort());
            HttpResponse<String> response = client.send(
                    HttpRequest.newBuilder(address).POST(HttpRequest.BodyPublishers.ofString("in private")).build(),
                    HttpResponse.BodyHandlers.ofString());
            SSLSession session = response.sslSession().get();
            System.out.println(response.statusCode() + " " + response.body() + " " + session.getProtocol() + " " + session.getPeerPrincipal());
        } finally {
            server.stop(0);
        }
    }
}
