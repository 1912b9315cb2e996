// V8's ranges differ from the parser's for static methods, fields and static blocks.
class Base {
  static count = 0;
  field = () => "CUT an arrow in a field that ends where V8's range does";
  #secret = () => "KEEP an arrow in a private field, called by a method";
  static { Base.count = Base.start(); }
  static start() { return "KEEP a static method that a static block calls".length; }
  static async unused() { return "CUT a static async method that nothing calls"; }
  constructor(name) { this.name = `${name} KEEP a constructor that is called by super`; }
  tell() { return this.#secret() + this.#used(); }
  #used() { return "KEEP a private method that another one calls"; }
  #idle() { return "CUT a private method that nothing ever calls"; }
  last = () => "CUT an arrow in the last field of the class body";
}
class Plain extends Base {}
class Never extends Base {
  constructor() { super("CUT the constructor of a derived class, unused"); }
}
log(new Plain("a").tell(), Base.count, Never.name, Object.getOwnPropertyNames(Never.prototype));
