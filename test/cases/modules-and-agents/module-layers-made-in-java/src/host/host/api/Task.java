package host.api;

public interface Task { String run(); }
