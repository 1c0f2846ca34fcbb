module left.out { provides java.lang.System.LoggerFinder with left.Finder; }
