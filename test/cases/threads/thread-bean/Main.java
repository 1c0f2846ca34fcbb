import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.*;

// What ThreadMXBean says of threads that wait in every way, and of a deadlock across a monitor and a lock.
public class Main {
    static class Door {}
    static class Bell {}

    static final ThreadMXBean bean = ManagementFactory.getThreadMXBean();
    static final Door door = new Door();
    static final Bell bell = new Bell();
    static final ReentrantLock lock = new ReentrantLock();
    static final CountDownLatch bothHold = new CountDownLatch(2);

    interface Work {
        void run() throws Exception;
    }

    static Thread start(String name, Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Exception interrupted) {
                // the test is over
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Thread reach(Thread.State state, Thread thread) throws Exception {
        while (thread.getState() != state) Thread.sleep(2);
        return thread;
    }

    static void doorThenLock() throws Exception {
        synchronized (door) {
            bothHold.countDown();
            bothHold.await();
            lock.lock();
        }
    }

    static void lockThenDoor() throws Exception {
        lock.lock();
        bothHold.countDown();
        bothHold.await();
        enterDoor();
    }

    static void enterDoor() {
        synchronized (door) {
            System.out.println("entered");
        }
    }

    static void listen() throws Exception {
        synchronized (bell) {
            bell.wait();
        }
    }

    static void show(Thread thread) {
        ThreadInfo info = bean.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        String line = info.getThreadName() + " " + info.getThreadState() + (info.isDaemon() ? " daemon" : "");
        if (info.getLockInfo() != null) line += " on " + info.getLockInfo().getClassName() + " of " + info.getLockOwnerName();
        for (MonitorInfo held : info.getLockedMonitors()) {
            line += ", holds " + held.getClassName() + " in " + held.getLockedStackFrame().getMethodName();
        }
        for (LockInfo held : info.getLockedSynchronizers()) line += ", owns " + held.getClassName();
        System.out.println(line);
    }

    public static void main(String[] args) throws Exception {
        System.out.println("no deadlock: " + bean.findDeadlockedThreads());
        long startedBefore = bean.getTotalStartedThreadCount();
        Thread one = start("one", Main::doorThenLock), two = start("two", Main::lockThenDoor);
        while (!lock.hasQueuedThread(one)) Thread.sleep(2);
        reach(Thread.State.WAITING, one);
        reach(Thread.State.BLOCKED, two);
        Thread behind = reach(Thread.State.BLOCKED, start("behind", Main::enterDoor));
        Thread sleeper = reach(Thread.State.TIMED_WAITING, start("sleeper", () -> Thread.sleep(1 << 30)));
        Thread listener = reach(Thread.State.WAITING, start("listener", Main::listen));
        for (Thread thread : List.of(one, two, behind, sleeper, listener)) show(thread);
        synchronized (bell) {
            bell.notify();
            show(listener);
        }

        TreeSet<String> stuck = new TreeSet<>();
        for (ThreadInfo info : bean.getThreadInfo(bean.findDeadlockedThreads())) stuck.add(info.getThreadName());
        System.out.println("deadlocked: " + stuck + ", on monitors alone: " + bean.findMonitorDeadlockedThreads());

        ThreadInfo blocked = bean.getThreadInfo(two.getId(), 1);
        System.out.println("depth 1: " + blocked.getStackTrace().length + " " + blocked.getStackTrace()[0].getMethodName());
        System.out.println("depth 0: " + bean.getThreadInfo(two.getId()).getStackTrace().length);
        System.out.println("same lock: " + (blocked.getLockInfo().getIdentityHashCode() == System.identityHashCode(door)));
        System.out.println("counted: " + (blocked.getBlockedCount() > 0) + " " + (bean.getThreadInfo(one.getId()).getWaitedCount() > 0));
        System.out.println("dumped: " + Arrays.stream(bean.dumpAllThreads(true, true)).filter(each -> each.toString().contains("Main$Door")).count());

        listener.join();
        while (bean.getThreadInfo(listener.getId()) != null) Thread.sleep(2);
        System.out.println("time of an ended thread: " + bean.getThreadCpuTime(listener.getId()));
        while (bean.getCurrentThreadUserTime() <= 0) Thread.onSpinWait();
        System.out.println("own time: " + (bean.getCurrentThreadCpuTime() > 0) + ", another's: " + (bean.getThreadCpuTime(one.getId()) >= 0));
        System.out.println("started: " + (bean.getTotalStartedThreadCount() - startedBefore >= 5));
        System.out.println("counts: " + (bean.getThreadCount() == bean.getAllThreadIds().length) + " "
                + (bean.getThreadCount() - bean.getDaemonThreadCount()) + " " + (bean.getPeakThreadCount() > bean.getThreadCount()));
        bean.resetPeakThreadCount();
        System.out.println("peak after a reset: " + (bean.getPeakThreadCount() == bean.getThreadCount()));
    }
}
