package guest;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;

public class Resources {
    private static final ClassLoader LOADER = Resources.class.getClassLoader();

    private static InputStream open(String name, boolean byUrl) throws IOException {
        return byUrl ? LOADER.getResource(name).openStream() : LOADER.getResourceAsStream(name);
    }

    public static long length(String name) throws IOException {
        return LOADER.getResource(name).openConnection().getContentLengthLong();
    }

    /** Leaves the stream open. */
    public static String head(String name, boolean byUrl) throws IOException {
        return new String(open(name, byUrl).readNBytes(4));
    }

    public static String all(String name, boolean byUrl) throws IOException {
        try (InputStream in = open(name, byUrl)) {
            return new String(in.readAllBytes());
        }
    }

    public static int sumOfAll(String name) throws IOException {
        int sum = 0;
        for (URL url : Collections.list(LOADER.getResources(name))) {
            try (InputStream in = url.openStream()) {
                sum += Integer.parseInt(new String(in.readAllBytes()));
            }
        }
        return sum;
    }
}
