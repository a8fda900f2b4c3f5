// Prints, as JSON, where the TypeScript compiler says that a seeded sample of calls is defined.
// Arguments: the folder, the sample's size, the seed, and the folder of the `typescript` package.

const crypto = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");

const [root, size, seed, compiler] = process.argv.slice(2);
const ts = require(compiler);

const files = ts.sys.readDirectory(root, [".ts", ".tsx", ".js", ".jsx", ".mjs"]);
const program = ts.createProgram(files, {
  allowJs: true,
  checkJs: true,
  jsx: ts.JsxEmit.ReactJSX,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  target: ts.ScriptTarget.ESNext,
  paths: workspaces(),
});
const checker = program.getTypeChecker();

// Nothing is installed or built, so a workspace's name must lead to its sources.
function workspaces() {
  const paths = {};
  for (const manifest of ts.sys.readDirectory(root, [".json"], [], ["packages/*/package.json"])) {
    const entry = path.join(path.dirname(manifest), "index.ts");
    if (fs.existsSync(entry)) paths[JSON.parse(fs.readFileSync(manifest, "utf8")).name] = [entry];
  }
  return paths;
}

function callsIn(file) {
  const calls = [];
  (function visit(node) {
    if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
      const callee = node.expression;
      const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
      if (ts.isMemberName(name)) {
        const place = `${seed} ${path.relative(root, file.fileName)} ${name.end}`;
        calls.push({ file, node, name, lot: crypto.createHash("sha1").update(place).digest("hex") });
      }
    }
    ts.forEachChild(node, visit);
  })(file);
  return calls;
}

function lineOf(node) {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
}

// A parameter, or a variable in a function that is not itself written as a function.
function isLocal(declaration) {
  if (ts.isParameter(declaration)) return !ts.isParameterPropertyDeclaration(declaration, declaration.parent);
  if (!ts.isBindingElement(declaration) && !ts.isVariableDeclaration(declaration)) return false;
  const isFunction = ts.isFunctionLike(declaration.initializer);
  return !isFunction && ts.findAncestor(declaration, ts.isFunctionLike) !== undefined;
}

function described(declaration) {
  const relative = path.relative(root, declaration.getSourceFile().fileName);
  return {
    path: relative.startsWith("..") ? null : relative,
    line: lineOf(declaration.name ?? declaration),
    local: isLocal(declaration),
  };
}

function answer({ file, node, name }) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const signature = checker.getResolvedSignature(node)?.declaration;
  return {
    path: path.relative(root, file.fileName),
    line: lineOf(name),
    byte: Buffer.byteLength(file.text.slice(0, name.end)) - 1,
    name: name.text,
    declarations: (symbol?.declarations ?? []).map(described),
    signatures: signature ? [described(signature)] : [],
  };
}

const calls = files.flatMap((name) => callsIn(program.getSourceFile(name)));
calls.sort((first, second) => first.lot.localeCompare(second.lot));
console.log(JSON.stringify(calls.slice(0, Number(size)).map(answer)));
