# Recursion, blocks, two threads, a fiber, and every way to leave a frame without returning from it.
def fib(number)
  number < 2 ? number : fib(number - 1) + fib(number - 2)
end

def square(number)
  number * number
end

def squares
  [1, 2, 3].each { |number| square(number) }
end

def fails
  [1].each { raise ArgumentError, "a \"quoted\" café\n" }
end

def throws
  throw :done
end

def returns_early
  [1].each { return }
end

def after_raise; end
def after_break; end
def after_throw; end
def after_return; end
def in_thread; end
def in_fiber; end
def beside_fiber; end

def unwind
  begin
    fails
  rescue ArgumentError
    after_raise
  end
  [1].each { break }
  after_break
  catch(:done) { throws }
  after_throw
  returns_early
  after_return
end

def work(name)
  Thread.current.name = name
  5.times { in_thread }
end

def generate
  Fiber.yield
  in_fiber
end

def fibers
  fiber = Fiber.new { generate }
  fiber.resume
  beside_fiber
  fiber.resume
end

class Shape
  def self.make
    new
  end

  def area
    0
  end
end

class Square < Shape
  def area
    super + 1
  end
end

def run
  fib(6)
  squares
  unwind
  %w[left right].map { |name| Thread.new { work(name) } }.each(&:join)
  fibers
  Square.make.area
end

run
