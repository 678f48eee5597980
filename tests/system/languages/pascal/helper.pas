unit helper;
interface
const Answer = 42;
implementation
end.
