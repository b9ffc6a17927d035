# Records only the middle of a program, without C calls, and leaves the block by an exception.
def outside; end
def inner; end

def inside
  [1, 2].each { inner }
  42
end

def fails
  raise "out of the block"
end

outside
puts Spanlane.record(ARGV[0], off: [:c]) { inside }
outside
begin
  Spanlane.record(ARGV[1]) { fails }
rescue RuntimeError => e
  puts e.message
end
outside
