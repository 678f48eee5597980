program Solution;
uses cthreads, Math, SysUtils, helper;

procedure Fill(size: longint);
begin
  FillChar(GetMem(size)^, size, 1)
end;

function Descend(depth: longint): longint;
begin
  if depth = 0 then Descend := 0 else Descend := Descend(depth - 1) + 1
end;

function Idle(nothing: pointer): ptrint;
begin
  Idle := 0
end;

var task: char; i: longint;
begin
  read(task);
  case task of
    'c': RunError(201);
    'g': for i := 1 to 1000 do Fill(1000000);
    'b': Fill(200000000);
    'r': Descend(1000000);
    't': WaitForThreadTerminate(BeginThread(@Idle), 0);
  end;
  writeln(Answer)
end.
