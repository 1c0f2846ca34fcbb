package impl;

public class First implements api.Service { public String name() { return api.friend.Friend.name(); } }
