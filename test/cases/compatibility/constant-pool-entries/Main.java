import java.util.*;
import jdk.internal.access.SharedSecrets;
import jdk.internal.reflect.ConstantPool;

// What each kind of member reference tells through the JDK's view of a constant pool.
public class Main {
    static class Unloaded { static int count; }

    static class Sample {
        int size(List<?> list) { return list.size() + Unloaded.count; }
    }

    public static void main(String[] args) {
        ConstantPool pool = SharedSecrets.getJavaLangAccess().getConstantPool(Sample.class);
        for (int index = 1; index < pool.getSize(); index++) {
            ConstantPool.Tag tag = pool.getTagAt(index);
            if (!tag.name().endsWith("REF")) continue;
            System.out.println(tag + " " + Arrays.toString(pool.getMemberRefInfoAt(index)) + " "
                    + Arrays.toString(pool.getNameAndTypeRefInfoAt(pool.getNameAndTypeRefIndexAt(index))));
            if (tag == ConstantPool.Tag.FIELDREF) {
                System.out.println("  " + pool.getFieldAtIfLoaded(index) + ", " + pool.getFieldAt(index) + ", " + pool.getFieldAtIfLoaded(index));
            } else {
                System.out.println("  " + pool.getMethodAt(index));
            }
            System.out.println("  " + pool.getClassAtIfLoaded(pool.getClassRefIndexAt(index)));
        }
    }
}
