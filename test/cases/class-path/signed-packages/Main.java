// The first class of a package settles its signers, across jars too. An altered class is refused.
public class Main {
    public static void main(String[] args) {
        String[] names = {"core.Engine", "core.SameSigner", "core.OtherSigner", "core.Unsigned", "core.Added",
                          "core.Wheel", "open.Unsigned", "open.Signed", "extra.Added", "extra.Unsigned", "bent.Part"};
        for (String name : names) {
            try {
                Class.forName(name);
                System.out.println(name + ": loaded");
            } catch (ClassNotFoundException | LinkageError | SecurityException e) {
                System.out.println(name + ": " + e);
            }
        }
    }
}
