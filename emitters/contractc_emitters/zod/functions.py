"""A function of the rule language as a TypeScript function."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from contractc.api import functions, ir, layout, patterns
from contractc_emitters.zod import runtime, syntax
from contractc_emitters.zod.classes import class_of
from contractc_emitters.zod.expressions import Expressions
from contractc_emitters.zod.flow import Body, Exit, Flow, names_read
from contractc_emitters.zod.hoisting import hoisted
from contractc_emitters.zod.library import member_key, own_key
from contractc_emitters.zod.narrowing import Facts, forget
from contractc_emitters.zod.scope import Scope
from contractc_emitters.zod.sorts import ANY, OPEN, WHOLE, type_of, variable
from contractc_emitters.zod.syntax import Doc
from contractc_emitters.zod.terms import Level, Term, attribute, invoke, method, or_null

Ways = dict[Exit, Facts]
"""What is known at each way out of some statements."""

_LONGEST_PATTERN = 100
_COMPOUND = {"add": "+=", "sub": "-=", "mul": "*="}
_UNINFERRED = frozenset({"if", "index", "min", "max", "get", "cast"})
"""Operations that may give a narrower type than their sort's."""


def declare(scope: Scope, roots: Iterable[ir.Expr], schema_of: Callable[[ir.Type], Doc]) -> set[str]:
    """Print the functions, schemas and long patterns that expressions use and the file lacks. Gives their names."""
    used = set()
    for expr in ir.subexpressions(*roots):
        if isinstance(expr, ir.Apply):
            if expr.function not in scope.names:
                body = hoisted(expr.function, Flow().reached(expr.function.body))
                inner = declare(scope, (e for s in ir.statements(body) for e in ir.evaluated(s)), schema_of)
                name = scope.claim(expr.function, syntax.camel_case(expr.function.name, "check"))
                scope.pending.append(_Printer(scope, expr.function, body, inner).declaration(name))
            used.add(scope.names[expr.function])
        elif isinstance(expr, ir.Fits) and not isinstance(expr.type, ir.Ref):
            if expr.type not in scope.names:
                schema = schema_of(expr.type)
                scope.uses_zod, wanted = (
                    True,
                    f"{(expr.type.inner if isinstance(expr.type, ir.Checked) else expr.type).kind}Schema",
                )
                scope.pending.append(
                    [f"const {scope.claim(expr.type, wanted)}: ", class_of(scope, "Type"), " = ", schema, ";"]
                )
            used.add(scope.names[expr.type])
        elif isinstance(expr, ir.Matches):
            literal = patterns.to_javascript(expr.pattern)
            if known := runtime.named_patterns().get(literal):
                scope.names[expr.pattern] = scope.helper(known)
            elif expr.pattern not in scope.names and len(literal) > _LONGEST_PATTERN:
                scope.pending.append(f"const {scope.claim(expr.pattern, 'pattern')} = {literal};")
            used.update([scope.names[expr.pattern]] if expr.pattern in scope.names else ())
    return used


def _meet(*all_: Ways) -> Ways:
    met: Ways = {}
    for ways in all_:
        met |= {way: met.get(way, facts) & facts for way, facts in ways.items()}
    return met


class _Printer:
    def __init__(self, scope: Scope, function: ir.Function, body: Body, callees: set[str]) -> None:
        self.scope, self.function, self.body, self.flow = scope, function, body, Flow()
        self.in_place = functions.updated_in_place(function)
        everything = list(ir.statements(body))
        assignments = [statement for statement in everything if isinstance(statement, ir.Assign)]
        items = [statement.item for statement in everything if isinstance(statement, ir.For)]
        self.sorts = {var.name: var.sort for var in (*function.parameters, *items, *(a.target for a in assignments))}
        self.read = self.flow.of_body(body).read
        self.homes = dict.fromkeys(self.sorts, body)
        """The statements among which each variable was last declared."""
        self.names: dict[str, str] = {}
        taken = set(callees)
        for name in (*self.sorts, *(s.label for s in everything if isinstance(s, ir.Block))):
            spelled = syntax.camel_case(name, "item")
            while spelled in taken or scope.is_reserved(spelled):
                spelled += "_"
            taken.add(spelled)
            self.names[name] = spelled
        given = Counter(parameter.name for parameter in function.parameters)
        given.update(one.target.name for one in assignments if not self._is_in_place(one))
        self.changing = {name for name, count in given.items() if count > 1}
        self.variables = {name: variable(self.names[name], sort) for name, sort in self.sorts.items()}
        self.loops = 0

    def declaration(self, name: str) -> Doc:
        summary = self.flow.of_body(self.body)
        parameters = [
            f"{'_' * (var.name not in self.read)}{self.names[var.name]}: {type_of(self.scope, var.sort)}"
            for var in self.function.parameters
        ]
        own = summary.assigned - {var.name for var in self.function.parameters}
        lines, ways = self._body(self.body, own, frozenset())
        if None in ways:  # It is never reached, but only a repeated test shows that.
            lines.append(f"return {self.scope.helper('noAnswer')}();")
        head = syntax.call(f"function {name}", *parameters)
        return [head, f": {type_of(self.scope, self.function.sort)} ", syntax.block(lines)]

    def _expressions(self, facts: Facts) -> Expressions:
        return Expressions(self.scope, {}).within(self.variables, facts, {self.names[name] for name in self.changing})

    def _is_in_place(self, statement: ir.Assign) -> bool:
        return statement.target.name in self.in_place and functions.is_update(statement)

    def _is_used(self, name: str) -> bool:
        """Whether a variable is read other than to compute its own next value."""
        others = (s for s in ir.statements(self.homes[name]) if not isinstance(s, ir.Assign) or s.target.name != name)
        return any(name in names_read(*ir.evaluated(statement)) for statement in others)

    # Declarations

    def _body(self, body: Body, undeclared: set[str], facts: Facts) -> tuple[list[Doc], Ways]:
        """`undeclared` are variables that carry no value into or out of these statements."""
        lines: list[Doc] = []
        ways: Ways = {None: facts}
        whole = self.flow.of_body(body)
        summaries = [self.flow.of(statement) for statement in body]
        inward = undeclared - {name for statement in body for name in self._needed_here(statement) & undeclared}
        here = undeclared - inward
        self.homes |= dict.fromkeys(here, body)
        self.read = (self.read - here) | (here & whole.read)
        here &= whole.read
        for statement, summary in zip(body, summaries, strict=True):
            fresh = here & summary.mentioned
            here -= fresh
            target = statement.target.name if isinstance(statement, ir.Assign) else None
            declares = target in fresh and target not in summary.read
            for name in sorted(fresh - {target} if declares else fresh):
                sure = "!" * (name in whole.exposed and self.sorts[name].kind not in OPEN)
                lines.append(f"let {self.names[name]}{sure}: {type_of(self.scope, self.sorts[name])};")
            if target and target not in self.read and isinstance(ir.evaluated(statement)[0], ir.Const):
                continue
            before = ways.pop(None)
            if isinstance(statement, ir.Assign):
                again = declares and self._is_assigned_again(statement, body)
                doc, after = self._assign(statement, before, ("let" if again else "const") if declares else "")
            else:
                doc, after = self._statement(statement, inward, before)
            lines.append(doc)
            ways = _meet(ways, after)
        return lines, ways

    def _needed_here(self, statement: ir.Statement) -> set[str]:
        """The variables that cannot be declared inside a statement."""
        inside = (self.flow.of_body(body).exposed for body in ir.bodies(statement))
        own = {statement.target.name} if isinstance(statement, ir.Assign) else set()
        return own.union(names_read(*ir.evaluated(statement)), *inside)

    def _is_assigned_again(self, first: ir.Assign, body: Body) -> bool:
        if first.target.name not in self.changing:
            return False
        others = (s for s in ir.statements(body) if isinstance(s, ir.Assign) and s.target.name == first.target.name)
        return sum(not self._is_in_place(other) for other in others) > 1

    def _is_inferred(self, value: ir.Expr, term: Term, sort: ir.Sort, keyword: str) -> bool:
        """Whether TypeScript would give a new variable just the type of its sort."""
        if self.loops and any(self._is_union(name) for name in self.changing.intersection(names_read(value))):
            return False  # Its type would depend on the variable's own.
        if value.sort != sort or term.absent or (term.loose and sort.kind not in OPEN):
            return False
        if isinstance(value, ir.Apply) or sort.kind == "set":
            return True
        if sort.kind in ("list", "map", "decimal", WHOLE, *OPEN):
            is_text = isinstance(value, ir.Call) and value.args[:1] != () and value.args[0].sort.kind == "string"
            return is_text and sort.kind == "list"
        if isinstance(value, ir.Const):
            return keyword == "let" and not sort.nullable
        if isinstance(value, ir.Call) and value.op in _UNINFERRED:
            return term.path is None and value.op != "if" and not sort.nullable and isinstance(value.args[0], ir.Var)
        return isinstance(value, ir.Call | ir.Each | ir.Matches) and (keyword == "const" or not sort.nullable)

    def _is_union(self, name: str) -> bool:
        sort = self.sorts[name]
        return sort.nullable or sort.kind in ("boolean", "decimal", WHOLE)

    # Statements

    def _assign(self, statement: ir.Assign, facts: Facts, keyword: str) -> tuple[Doc, Ways]:
        target, value, expressions = statement.target, statement.value, self._expressions(facts)
        name = self.names[target.name]
        if target.name not in self.read:  # It may still have no answer.
            return ["void ", expressions.value(value).at(Level.PREFIX), ";"], {None: facts}
        if isinstance(value, ir.Call) and self._is_in_place(statement):
            return [self._update(value, expressions), ";"], {None: forget(facts, name, parts_only=True)}
        after = forget(facts, name)
        if isinstance(value, ir.Call) and self._is_compound(target, value, facts):
            return [f"{name} {_COMPOUND[value.op]} ", expressions.needed(value.args[1]).doc, ";"], {None: after}
        term = expressions.held(value, target.sort)
        if target.sort.kind not in OPEN and not term.loose:
            if not (term.nullable or term.absent):
                after |= {(name, "present")}
            elif term.doc == "null" or (term.path, "missing") in facts:
                after |= {(name, "missing")}
            if self._is_union(target.name) and (isinstance(value, ir.Const) or target.sort.kind == "boolean"):
                after |= {(name, "fixed")}
        if keyword:
            is_inferred = self._is_inferred(value, term, target.sort, keyword)
            name = f"{keyword} {name}" if is_inferred else f"{keyword} {name}: {type_of(self.scope, target.sort)}"
        return [name, " = ", _hanging(or_null(term)), ";"], {None: after}

    def _is_compound(self, target: ir.Var, value: ir.Call, facts: Facts) -> bool:
        if value.op not in _COMPOUND or value.sort.kind not in ("integer", "number", "string"):
            return False
        is_there = not target.sort.nullable or (self.names[target.name], "present") in facts
        return (
            isinstance(own := value.args[0], ir.Var)
            and own.name == target.name
            and is_there
            and self._is_used(own.name)
        )

    def _update(self, update: ir.Call, expressions: Expressions) -> Doc:
        whole, *rest = expressions.operands(update)
        key = own_key(update.args[1])
        match update.op:
            case "append":
                return method(whole, "push", or_null(rest[0])).doc
            case "insert":
                sorts = update.args[1].sort, update.args[0].sort.item or ANY
                return method(whole, "add", member_key(self.scope, rest[0], *sorts)).doc
            case "put" if key is not None:
                return [attribute(whole, syntax.member(key)).doc, " = ", _hanging(or_null(rest[1]))]
            case "remove":
                return ["delete ", whole.at(Level.ATOM), ["[", rest[0].doc, "]"] if key is None else syntax.member(key)]
        helper = {"concat": "pushAll", "put": "setEntry", "merge": "setEntries"}[update.op]
        return invoke(self.scope.helper(helper), whole, *map(or_null, rest)).doc

    def _statement(self, statement: ir.Statement, undeclared: set[str], facts: Facts) -> tuple[Doc, Ways]:
        expressions = self._expressions(facts)
        match statement:
            case ir.If():
                return self._if(statement, undeclared, facts)
            case ir.For():
                return self._for(statement, undeclared, facts)
            case ir.Block():
                lines, ways = self._body(statement.body, undeclared, facts)
                left = ways.pop(ir.Jump("leave", statement.label))
                return [f"{self.names[statement.label]}: ", syntax.block(lines)], _meet(ways, {None: left})
            case ir.Jump(how, label):
                return f"break {self.names[label]};" if how == "leave" else f"{how};", {statement: facts}
            case ir.Return(value):
                return ["return ", _hanging(or_null(expressions.held(value, self.function.sort))), ";"], {}
        assert isinstance(statement, ir.Refuse)
        details = {key: given for key, given in (("code", statement.code), ("path", statement.at)) if given}
        arguments = [expressions.message(statement.message), *([syntax.value(details)] if details else [])]
        return [syntax.call(f"throw new {self.scope.helper('Refusal')}", *arguments), ";"], {}

    def _if(self, statement: ir.If, undeclared: set[str], facts: Facts, *, chained: bool = False) -> tuple[Doc, Ways]:
        test, then, otherwise = statement.test, statement.then, statement.otherwise
        if otherwise and not then:
            test, then, otherwise = ir.Call("not", (test,), test.sort), otherwise, ()
        expressions = self._expressions(facts)
        head = layout.group(
            "if (", layout.indent(layout.SOFT_LINE, expressions.condition(test).doc), layout.SOFT_LINE, ") "
        )
        lines, ways = self._body(then, undeclared, expressions.knowing(test, True).facts)
        failing = expressions.knowing(test, False).facts
        if not otherwise:
            is_short = len(lines) == len(then) == 1 and isinstance(then[0], ir.Jump | ir.Return | ir.Refuse | ir.Assign)
            text = layout.flat([head, *lines]) if is_short and not chained else None
            is_declaration = isinstance(then[0], ir.Assign) and then[0].target.name in undeclared if then else False
            braced = [layout.if_broken("{"), layout.indent(layout.SOFT_LINE, *lines), layout.SOFT_LINE]
            short = layout.group(head, *braced, layout.if_broken("}"))
            return short if text and not is_declaration else [head, syntax.block(lines)], _meet(ways, {None: failing})
        nested = otherwise[0]
        if len(otherwise) == 1 and isinstance(nested, ir.If) and undeclared.isdisjoint(self._needed_here(nested)):
            rest, others = self._if(nested, undeclared, failing, chained=True)
            return [head, syntax.block(lines), " else ", rest], _meet(ways, others)
        more, others = self._body(otherwise, undeclared, failing)
        return [head, syntax.block(lines), " else ", syntax.block(more)], _meet(ways, others)

    def _for(self, loop: ir.For, undeclared: set[str], facts: Facts) -> tuple[Doc, Ways]:
        over = loop.over
        if isinstance(over, ir.Call) and over.op == "characters":
            over = over.args[0]
        name, expressions = self.names[loop.item.name], self._expressions(facts)
        pair = None
        altered = self.in_place & self.flow.of(loop).assigned
        if isinstance(over, ir.Call) and over.op == "indices" and altered.isdisjoint(names_read(over)):
            loop, pair = self._with_entries(loop, over.args[0], undeclared)
            undeclared = undeclared - {pair.name} if pair else undeclared
            items = method(expressions.needed(over.args[0]), "entries" if pair else "keys")
        else:
            items = expressions.needed(over)
        inside = self.flow.of_body(loop.body)
        for changed in inside.assigned:
            facts = forget(facts, self.names[changed], in_loop=True, parts_only=changed not in self.changing)
        item = variable(name, loop.item.sort)
        is_nullable = item.nullable or (over.sort.kind == "list" and (over.sort.item or ANY).nullable)
        loose = item.loose or items.loose
        self.variables[loop.item.name] = Term(name, path=name, nullable=is_nullable, loose=loose, keyed=item.keyed)
        self.loops += 1
        lines, ways = self._body(loop.body, undeclared, forget(facts, name))
        self.loops -= 1
        ends: list[Ways] = [
            {None: ways.pop(way)} for way in (None, ir.Jump("continue"), ir.Jump("break")) if way in ways
        ]
        name = "_" * (loop.item.name not in inside.read) + name
        head = [f"for (const {f'[{name}, {self.names[pair.name]}]' if pair else name} of ", items.doc, ") "]
        return [head, syntax.block(lines)], _meet(ways, {None: facts}, *ends)

    def _with_entries(self, loop: ir.For, items: ir.Expr, undeclared: set[str]) -> tuple[ir.For, ir.Var | None]:
        """A loop over a variable's positions with a variable for each one's item, if it looks those up."""
        if not (isinstance(items, ir.Var) and items.sort.item) or items.name in self.flow.of(loop).assigned:
            return loop, None

        def is_lookup(expr: ir.Expr) -> bool:
            return isinstance(expr, ir.Call) and (expr.op, expr.args) == ("index", (items, loop.item))

        def direct(expr: ir.Expr) -> ir.Expr:
            return item if is_lookup(expr) else ir.rebuild(expr, direct)

        def without_naming(body: Body) -> Body:
            return tuple(ir.with_bodies(each, without_naming) for each in body if each != ir.Assign(item, item))

        local = (undeclared - self.changing) & self.flow.of_body(loop.body).read
        named = (
            each.target for each in ir.statements(loop.body) if isinstance(each, ir.Assign) and is_lookup(each.value)
        )
        name = "item"
        while name in self.sorts or name in self.names.values() or name in self.scope.locals:
            name += "_"
        item = next(
            (own for own in named if own.sort == items.sort.item and own.name in local), ir.Var(name, items.sort.item)
        )
        parts = ir.subexpressions(*(expr for each in ir.statements(loop.body) for expr in ir.evaluated(each)))
        is_hidden = any(isinstance(part, ir.Each) and part.var == item.name for part in parts)
        body = ir.with_expressions(loop.body, direct)
        if is_hidden or body == loop.body:
            return loop, None
        spelled, self.sorts[item.name] = self.names.setdefault(item.name, name), item.sort
        self.variables[item.name] = variable(spelled, item.sort)
        return replace(loop, body=without_naming(body)), item


def _hanging(term: Term) -> Doc:
    """An expression whose further lines are indented, unless it has brackets to do that."""
    return layout.indent(term.doc) if Level.CHOICE < term.level < Level.PREFIX else term.doc
