package io.sluice.app.benchmark;

/** What a generated row is made to be, and the count of a run under which it must come. */
enum Fate {
  NEW("inserted"),
  /** New, under a key beyond all those that the target starts with. */
  ADDED("inserted"),
  CHANGED("updated"),
  UNCHANGED("unchanged"),
  NO_CUSTOMER("rejected"),
  NO_QUANTITY("rejected"),
  UNKNOWN_PRODUCT("rejected"),
  /** Shares its key with its neighbour. */
  TWIN("rejected"),
  UNREADABLE("rejected");

  /** The key that two of every 400 arrivals have. */
  static final int SHARED_KEY = 162;

  private final String count;

  Fate(String count) {
    this.count = count;
  }

  String count() {
    return count;
  }

  boolean isValid() {
    return !count.equals("rejected");
  }

  /** 2% bad, in equal shares of a null, a false CHECK, a missing parent and a shared key. */
  static Fate ofArrival(long number) {
    return switch ((int) (number % 400)) {
      case 13, 213 -> NO_CUSTOMER;
      case 63, 263 -> NO_QUANTITY;
      case 113, 313 -> UNKNOWN_PRODUCT;
      case SHARED_KEY, SHARED_KEY + 1 -> TWIN;
      default -> NEW;
    };
  }

  /** Like an arrival, and another 0.5% have a word for a number. */
  static Fate ofLine(long number) {
    return number % 200 == 183 ? UNREADABLE : ofArrival(number);
  }

  /** 2% bad, 8% new, 10% changed and 80% unchanged. */
  static Fate ofRevision(long number) {
    Fate arrival = ofArrival(number);
    if (!arrival.isValid()) {
      return arrival;
    }
    return switch ((int) (number % 50)) {
      case 5, 17, 29, 41 -> ADDED;
      case 0, 10, 20, 30, 40 -> CHANGED;
      default -> UNCHANGED;
    };
  }

  static Fate ofBadRow(long number) {
    return switch ((int) (number % 3)) {
      case 0 -> NO_CUSTOMER;
      case 1 -> NO_QUANTITY;
      default -> UNKNOWN_PRODUCT;
    };
  }
}
