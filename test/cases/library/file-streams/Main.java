import java.io.*;
import java.nio.file.Files;
import java.util.*;

// java.io: streams, RandomAccessFile and File, with the errors that each gives.
public class Main {
    static File root;

    interface Action { void run() throws Exception; }

    static void fails(Action action) {
        try {
            action.run();
            System.out.println("no error");
        } catch (Exception e) {
            System.out.println(e.toString().replace(root.getPath(), "ROOT"));
        }
    }

    public static void main(String[] args) throws Exception {
        root = Files.createTempDirectory("streams").toFile().getCanonicalFile();
        File file = new File(root, "a b.txt");
        try (OutputStream out = new FileOutputStream(file)) {
            out.write('h');
            out.write("..ello".getBytes(), 2, 4);
        }
        try (FileOutputStream out = new FileOutputStream(file, true)) {
            out.write(" world".getBytes());
            out.getFD().sync();
        }
        FileInputStream in = new FileInputStream(file);
        System.out.println(in.available() + " " + (char) in.read() + " " + in.skip(5) + " " + new String(in.readAllBytes()));
        System.out.println(in.read() + " " + in.read(new byte[4]) + " " + in.read(new byte[0]) + " " + in.available());
        fails(() -> in.read(new byte[4], 2, 3));
        in.close();
        fails(in::read);
        fails(() -> new FileInputStream(new File(root, "missing")));
        fails(() -> new FileInputStream(root));
        fails(() -> new FileOutputStream(new File(file, "below")));

        try (RandomAccessFile random = new RandomAccessFile(file, "rw")) {
            random.seek(20);
            random.writeInt(0xCAFEBABE);
            random.seek(19);
            System.out.println(random.length() + " " + random.read() + " " + Integer.toHexString(random.readInt()));
            random.setLength(5);
            System.out.println(random.getFilePointer() + " " + random.read());
        }
        try (RandomAccessFile random = new RandomAccessFile(file, "r")) {
            fails(() -> random.write(1));
        }

        File folder = new File(root, "x/y");
        File moved = new File(folder, "moved");
        System.out.println(folder.mkdir() + " " + folder.mkdirs() + " " + file.renameTo(moved) + " " + file.exists());
        System.out.println(file.createNewFile() + " " + file.createNewFile() + " " + moved.length() + " " + moved.isFile());
        System.out.println(moved.setLastModified(1234567890123L) + " " + moved.lastModified());
        System.out.println(moved.canExecute() + " " + moved.setExecutable(true) + " " + moved.canExecute());
        System.out.println(new TreeSet<>(List.of(root.list())) + " " + file.list() + " " + (root.getTotalSpace() > 0));
        System.out.println(new File(root, "x/./y/../no/../such").getCanonicalPath().replace(root.getPath(), "ROOT"));
        for (File each : List.of(folder, moved, folder, folder.getParentFile(), file, root)) System.out.println(each.delete());
        System.out.println(System.console());
    }
}
