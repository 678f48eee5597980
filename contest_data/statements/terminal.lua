-- A pandoc filter that leaves only what a terminal can show.

local headings = {
  ru = {Input = 'Входные данные', Output = 'Выходные данные', Interaction = 'Взаимодействие',
        Scoring = 'Система оценки', Constraints = 'Ограничения', Note = 'Примечание'},
}
local language = os.getenv('STATEMENT_LANGUAGE')

local function plain_spaces(text)
  return (text:gsub(utf8.charpattern, function(character)
    local code = utf8.codepoint(character)
    if code >= 0x2000 and code <= 0x200A or code == 0x202F then return ' ' end
    if code == 0x200B or code >= 0x2061 and code <= 0x2064 then return '' end
  end):gsub('  +', ' '))
end

local function bracketed(tex)
  local inner = tex:sub(2, -2)
  return (inner:find('^%d+$') or inner:find('^%a$') or inner:find('^%b()$')) and inner or '(' .. inner .. ')'
end

-- Spells on one line what TeX stacks, since pandoc gives up on a formula that has any of it.
local function flatten(tex)
  local function fraction(above, below)
    return flatten(bracketed(above)) .. '/' .. flatten(bracketed(below))
  end
  return (tex:gsub('\\[dt]?frac%s*(%b{})%s*(%b{})', fraction)
             :gsub('\\sqrt%s*(%b{})', function(root) return '√' .. flatten(bracketed(root)) end))
end

-- Nil if pandoc cannot write it as Unicode.
local function as_unicode(tex)
  tex = flatten(tex):gsub('(%d)\\[, ]%s*(%d%d%d)', '%1\\text{\u{A0}}%2')
                    :gsub('(%d)\\[, ]%s*(%d%d%d)', '%1\\text{\u{A0}}%2')
                    :gsub('{,}', '\\text{,}'):gsub('\\[bt][ft]%f[%A]', '')
  local alone = pandoc.Pandoc({pandoc.Plain({pandoc.Math('InlineMath', tex)})})
  local text = pandoc.write(alone, 'plain', {wrap_text = 'wrap-none'}):gsub('%s+$', '')
  if text:sub(1, 1) == '$' and text:sub(-1) == '$' then return nil end
  text = plain_spaces(text):gsub('([_^])%(([%w*])%)', '%1%2'):gsub('_%((%a+)%)', '_%1')
  return (text:gsub('[_^]%b()', function(script) return (script:gsub(' ', '')) end)
              :gsub('^ ?− ', '−'):gsub('([(%[]) ?− ', '%1−'))
end

-- How the rows of an environment are put on one line.
local fences = {cases = {'\\{', '\\}'}, pmatrix = {'(', ')'}, bmatrix = {'[', ']'},
                vmatrix = {'|', '|'}, matrix = {'', ''}, array = {'', ''}}

local function inline_rows(name, body)
  local fence = fences[name]
  if not fence then return nil end
  if name == 'array' then body = body:gsub('^%s*%b{}', '') end
  body = body:gsub('\\\\%s*$', ''):gsub('\\\\', '\\text{; }'):gsub('&', '\\text{ }')
  return fence[1] .. body .. fence[2]
end

local function formula(tex)
  local text = as_unicode(tex)
  -- What is left in dollars is for the console.
  if not text then return pandoc.Math('InlineMath', tex) end
  -- As raw text, "a < b" and "a_i" get no backslashes; what could be read as markup does.
  if text:find('[\\*`$|&]') or text:find('^[ <>#+_-]') or text:find(']%(') then return pandoc.Str(text) end
  return pandoc.RawInline('markdown', text)
end

-- A displayed formula gets lines of its own, one for each row.
local function Math(math)
  local tex = math.text:gsub('\\begin{(%a+)}(.-)\\end{%1}', inline_rows)
  if math.mathtype == 'InlineMath' then return formula(tex) end
  tex = tex:gsub('\\begin{%a+%*?}', ''):gsub('\\end{%a+%*?}', ''):gsub('([^\\])&', '%1')
  local lines = pandoc.List({pandoc.LineBreak()})
  for row in (tex .. '\\\\'):gmatch('(.-)\\\\') do
    if row:find('%S') then lines:extend({formula(row), pandoc.LineBreak()}) end
  end
  return lines
end

-- Markdown writes a break at either end of a paragraph, or two in a row, as stray marks.
local function tidy_breaks(block)
  local kept, is_due = pandoc.List(), nil
  for _, inline in ipairs(block.content) do
    if inline.t == 'LineBreak' or inline.t == 'Space' or inline.t == 'SoftBreak' then
      is_due = is_due and is_due.t == 'LineBreak' and is_due or inline
    else
      if is_due and #kept > 0 then kept:insert(is_due) end
      kept:insert(inline)
      is_due = nil
    end
  end
  block.content = kept
  return block
end

local function Str(word)
  return pandoc.Str((word.text:gsub('<<', '«'):gsub('>>', '»')))
end

local function Image(image)
  return pandoc.Image({pandoc.Str(image.src)}, './' .. image.src)
end

local function Header(header)
  local words = (headings[language] or {})[pandoc.utils.stringify(header)]
  return pandoc.Header(math.max(header.level, 2), words and {pandoc.Str(words)} or header.content)
end

local function on_one_line(blocks)
  local line = pandoc.Plain(pandoc.utils.blocks_to_inlines(blocks, {pandoc.Space()}))
  return {line:walk({LineBreak = function() return pandoc.Space() end})}
end

-- Markdown's tables have one line to a cell, no merged cells, and a row of titles.
local function Table(original)
  local simple = pandoc.utils.to_simple_table(original)
  local rows = simple.rows:map(function(row) return row:map(on_one_line) end)
  local titles = simple.headers:map(on_one_line)
  local has_titles = titles:find_if(function(cell) return #cell[1].content > 0 end)
  if not has_titles and #rows > 0 then titles = rows:remove(1) end
  local widths = simple.widths:map(function() return 0 end)
  return pandoc.utils.from_simple_table(
    pandoc.SimpleTable(simple.caption, simple.aligns, widths, titles, rows))
end

local function unwrap(element) return element.content end

return {
  {Str = Str},
  {Math = Math, Image = Image, Header = Header, Table = Table,
   Div = unwrap, Span = unwrap, SmallCaps = unwrap, Underline = unwrap},
  {Para = tidy_breaks, Plain = tidy_breaks},
}
