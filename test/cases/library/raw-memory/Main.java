import java.lang.invoke.*;
import java.lang.reflect.Field;
import java.nio.*;
import java.util.Arrays;
import sun.misc.Unsafe;

// Direct buffers and sun.misc.Unsafe, used within bounds.
public class Main {
    static long counter = 5;
    static String label = "old";
    int number = 1;
    Object link;

    public static void main(String[] args) throws Exception {
        ByteBuffer direct = ByteBuffer.allocateDirect(32);
        direct.put((byte) 1).putLong(0x0102030405060708L).order(ByteOrder.LITTLE_ENDIAN).putFloat(1.5f);
        System.out.println(Long.toHexString(direct.getLong(1)) + " " + direct.getFloat(9) + " " + direct.get(31));
        short[] swapped = new short[4];
        direct.position(1).order(ByteOrder.BIG_ENDIAN).asShortBuffer().get(swapped);
        System.out.println(Arrays.toString(swapped));
        VarHandle ints = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());
        System.out.println(ints.compareAndSet(direct, 16, 0, 7) + " " + ints.getAndAdd(direct, 16, 1));
        byte[] odd = new byte[5];
        System.out.println(MethodHandles.arrayElementVarHandle(byte[].class).compareAndSet(odd, 4, (byte) 0, (byte) -1) + " " + odd[4]);
        // Far more than the limit in all, so dead buffers must give their memory back.
        for (int round = 0; round < 300; round++) ByteBuffer.allocateDirect(1 << 20);

        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        Main bare = (Main) unsafe.allocateInstance(Main.class);
        long number = unsafe.objectFieldOffset(Main.class.getDeclaredField("number"));
        long link = unsafe.objectFieldOffset(Main.class.getDeclaredField("link"));
        System.out.println(unsafe.getAndAddInt(bare, number, 4) + " " + unsafe.compareAndSwapObject(bare, link, null, "x"));
        System.out.println(bare.number + " " + bare.link);
        Field field = Main.class.getDeclaredField("counter");
        unsafe.getAndAddLong(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), 2);
        field = Main.class.getDeclaredField("label");
        unsafe.putObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), "new");
        System.out.println(counter + " " + label);

        long address = unsafe.allocateMemory(4);
        unsafe.setMemory(address, 4, (byte) 9);
        address = unsafe.reallocateMemory(address, 4096);
        unsafe.putByte(address + 4, (byte) 3);
        unsafe.copyMemory(null, address, odd, Unsafe.ARRAY_BYTE_BASE_OFFSET, 5);
        unsafe.freeMemory(address);
        System.out.println(Arrays.toString(odd));
    }
}
