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

-- pandoc writes as Unicode what fits on a line, and leaves the rest in dollars for the console.
local function Math(math)
  local tex = math.text:gsub('(%d)\\[, ]%s*(%d%d%d)', '%1\\text{\u{A0}}%2')
                       :gsub('(%d)\\[, ]%s*(%d%d%d)', '%1\\text{\u{A0}}%2')
                       :gsub('\\[dt]?frac%s*{(%w+)}%s*{(%w+)}', '%1/%2')
  local alone = pandoc.Pandoc({pandoc.Plain({pandoc.Math('InlineMath', tex)})})
  local text = pandoc.write(alone, 'plain', {wrap_text = 'wrap-none'}):gsub('%s+$', '')
  if text:sub(1, 1) == '$' and text:sub(-1) == '$' then return math end
  text = plain_spaces(text):gsub('([_^])%((%w)%)', '%1%2'):gsub('^ ?− ', '−'):gsub('([(%[]) ?− ', '%1−')
  -- As raw text, "a < b" and "a_i" get no backslashes; what could be read as markup does.
  if text:find('[\\*`$|&]') or text:find('^[ <>#+_-]') or text:find(']%(') then return pandoc.Str(text) end
  return pandoc.RawInline('markdown', text)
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
}
