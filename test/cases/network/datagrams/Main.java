import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;

/** UDP, with multicast that stays on the loopback interface. */
public class Main {
    static final InetSocketAddress HERE = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static ByteBuffer bytes(String text) { return ByteBuffer.wrap(text.getBytes()); }

    static void multicast() throws Exception {
        NetworkInterface loopback = NetworkInterface.getByInetAddress(HERE.getAddress());
        InetAddress group = InetAddress.getByName("239.255.0.7");
        try (DatagramChannel member = DatagramChannel.open(StandardProtocolFamily.INET).bind(new InetSocketAddress(group, 0));
                DatagramChannel sender = DatagramChannel.open(StandardProtocolFamily.INET).bind(HERE)) {
            MembershipKey key = member.join(group, loopback);
            sender.setOption(StandardSocketOptions.IP_MULTICAST_IF, loopback).setOption(StandardSocketOptions.IP_MULTICAST_TTL, 0);
            System.out.println(sender.getOption(StandardSocketOptions.IP_MULTICAST_IF).equals(loopback) + " "
                    + sender.getOption(StandardSocketOptions.IP_MULTICAST_TTL) + " " + sender.getOption(StandardSocketOptions.IP_MULTICAST_LOOP));
            sender.send(bytes("all"), member.getLocalAddress());
            System.out.println(member.receive(ByteBuffer.allocate(9)).equals(sender.getLocalAddress()));
            key.block(HERE.getAddress()).unblock(HERE.getAddress()).drop();
            System.out.println(key.isValid() + " " + member.join(group, loopback, HERE.getAddress()).sourceAddress().getHostAddress());
        }
    }

    public static void main(String[] args) throws Exception {
        try (DatagramSocket one = new DatagramSocket(HERE); DatagramSocket other = new DatagramSocket(HERE)) {
            DatagramPacket got = new DatagramPacket(new byte[4], 4);
            for (String text : new String[] {"cut short", ""}) {
                one.send(new DatagramPacket(text.getBytes(), text.length(), other.getLocalSocketAddress()));
                other.receive(got);
                System.out.println(new String(got.getData(), 0, got.getLength()) + "|" + got.getSocketAddress().equals(one.getLocalSocketAddress()));
            }
            other.setSoTimeout(20);
            try {
                other.receive(got);
            } catch (SocketTimeoutException e) {
                System.out.println(e);
            }
            try {
                one.send(new DatagramPacket(new byte[66_000], 66_000, other.getLocalSocketAddress()));
            } catch (java.io.IOException e) {
                System.out.println(e.getMessage());
            }
        }

        try (DatagramChannel one = DatagramChannel.open().bind(HERE); DatagramChannel other = DatagramChannel.open().bind(HERE)) {
            SocketAddress before = one.getLocalAddress();
            one.connect(other.getLocalAddress());
            other.connect(before);
            ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocate(9)};
            System.out.println(one.write(new ByteBuffer[] {bytes("one "), bytes("piece")}) + " " + other.read(parts) + " " + parts[1].position());
            other.close();
            one.write(bytes("anyone?"));
            try {
                one.read(ByteBuffer.allocate(1));
            } catch (PortUnreachableException e) {
                System.out.println(e.getClass());
            }
            System.out.println(one.disconnect().getLocalAddress().equals(before));
        }
        multicast();
    }
}
