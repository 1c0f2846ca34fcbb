import java.net.*;

/** The loopback interface and its addresses. */
public class Main {
    static void connectTo(InetAddress address) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, address); Socket client = new Socket(address, server.getLocalPort());
                Socket peer = server.accept(); DatagramSocket datagrams = new DatagramSocket(0, address)) {
            DatagramPacket packet = new DatagramPacket(new byte[1], 1, datagrams.getLocalSocketAddress());
            datagrams.send(packet);
            packet = new DatagramPacket(new byte[1], 1);
            datagrams.receive(packet);
            if (!peer.getInetAddress().equals(address) || !client.getLocalAddress().equals(address) || !packet.getAddress().equals(address)) {
                System.out.println("wrong ends for " + address);
            }
            if (!address.isReachable(10_000)) System.out.println("cannot reach " + address);
        }
    }

    public static void main(String[] args) throws Exception {
        InetAddress here = InetAddress.getByName("localhost");
        System.out.println(here + " " + InetAddress.getByName("::ffff:127.0.0.1") + " " + InetAddress.getByName("127.0.0.1").getHostName().startsWith("localhost"));
        NetworkInterface loopback = NetworkInterface.getByInetAddress(here);
        System.out.println(loopback + " " + loopback.isUp() + " " + loopback.isLoopback() + " " + loopback.isPointToPoint() + " "
                + loopback.isVirtual() + " " + loopback.getHardwareAddress() + " " + (loopback.getMTU() >= 1500) + " " + loopback.subInterfaces().count());
        System.out.println(loopback.equals(NetworkInterface.getByName("lo")) + " " + loopback.equals(NetworkInterface.getByIndex(loopback.getIndex()))
                + " " + NetworkInterface.networkInterfaces().anyMatch(loopback::equals) + " " + NetworkInterface.getByName("absent"));
        // Not every machine has IPv6, so only a fault with it is printed.
        for (InterfaceAddress bound : loopback.getInterfaceAddresses()) {
            if (!bound.getAddress().isLoopbackAddress()) continue;
            connectTo(bound.getAddress());
            if (!bound.toString().equals("/0:0:0:0:0:0:0:1%lo/128 [null]")) System.out.println(bound);
        }
    }
}
