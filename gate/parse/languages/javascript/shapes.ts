import type { Node } from '@babel/types';
import { shape as blankShape, type Parameter, type Shape, type Signature } from '../shape.ts';
import { frozenBy, returnedBy, testsFor } from './inference.ts';
import { boundBy, child, children, deferredIn, fieldsOf, fingerprint, type Maybe, nameOf } from './nodes.ts';
import { type Statement, sourceOf } from './script.ts';
import { stringLiteral } from './sites.ts';

const PRIMITIVES: Record<string, string> = {
  TSStringKeyword: 'string',
  TSNumberKeyword: 'number',
  TSBooleanKeyword: 'boolean',
  TSNullKeyword: 'null',
  TSUndefinedKeyword: 'undefined',
  TSVoidKeyword: 'void',
  TSAnyKeyword: 'any',
  TSUnknownKeyword: 'any',
  StringLiteral: 'string',
  TemplateLiteral: 'string',
  NumericLiteral: 'number',
  BooleanLiteral: 'boolean',
};

/** Builds shapes from declarations. With `typed` off, nothing marks a parameter as optional but how the code treats it. */
class Reader {
  constructor(
    private readonly typed: boolean,
    private readonly text: string,
    private readonly withPrivate = false,
  ) {}

  private generics(shape: Shape, node: Node): void {
    const generics = children(child(node, 'typeParameters'), 'params');
    if (generics.length > shape.generics.length)
      shape.generics = generics.map((item) => ({
        text: fingerprint(item, shape.names),
        optional: !!child(item, 'default'),
      }));
  }

  private parameter(given: Node, body: Maybe): Parameter {
    const node = given.type === 'TSParameterProperty' ? given.parameter : given;
    const target = node.type === 'AssignmentPattern' ? node.left : node;
    const annotation = child(target, 'typeAnnotation');
    const shape = blankShape();
    if (annotation) this.type(shape, annotation);
    else if (this.typed && node.type === 'AssignmentPattern') this.value(shape, node.right);
    const name = this.typed ? undefined : nameOf(target);
    const optional =
      node !== target ||
      !!fieldsOf(target).optional ||
      (name !== undefined && testsFor(name, sourceOf({ node: body ?? node, text: this.text })));
    return { shape, optional, rest: node.type === 'RestElement' };
  }

  private callable(shape: Shape, node: Node): void {
    const body = child(node, 'body');
    const returns = blankShape();
    const declared = child(node, 'returnType') ?? child(node, 'typeAnnotation');
    if (declared) this.type(returns, declared);
    else if (body && fieldsOf(node).kind !== 'constructor') {
      const values = returnedBy(body);
      const [only] = values;
      if (values.length === 1 && only && /Object|Function/.test(only.type))
        new Reader(this.typed, deferredIn(body)?.text ?? this.text).value(returns, only);
      else returns.inferred = fingerprint(values, returns.infers) + (fieldsOf(node).generator ? fingerprint(body) : '');
      if (fieldsOf(node).async) returns.form += 'async';
    }
    const parameters = [...children(node, 'params'), ...children(node, 'parameters')]
      .filter((item) => nameOf(item) !== 'this')
      .map((item) => this.parameter(item, body));
    if (!this.typed && body && /\barguments\b/.test(sourceOf({ node: body, text: this.text })))
      parameters.push({ shape: blankShape(), optional: true, rest: true });
    this.generics(shape, node);
    // The signature of an implementation is hidden by its overloads.
    const signature: Signature = { parameters, returns };
    if (!body || shape.signatures.length === 0) shape.signatures.push(signature);
  }

  private member(shape: Shape, node: Node): void {
    const { key, computed, kind, optional, accessibility, readonly, value, static: isStatic } = fieldsOf(node);
    const isPrivate = (accessibility === 'private' && kind !== 'constructor') || node.type.includes('Private');
    if ((isPrivate && !this.withPrivate) || node.type === 'StaticBlock') return;
    if (kind === 'constructor' || /SignatureDeclaration$/.test(node.type)) {
      this.callable(shape, node);
      for (const item of children(node, 'params')) {
        if (item.type !== 'TSParameterProperty' || (item.accessibility === 'private' && !this.withPrivate)) continue;
        shape.members.set(boundBy(item)[0] ?? '', this.parameter(item, null).shape);
      }
      return;
    }
    const name = nameOf((key ?? child(node, 'id')) as Maybe, computed === true);
    if (name === undefined) {
      shape.open = true;
      if (node.type === 'SpreadElement' || child(node, 'body') || value)
        shape.inferred += fingerprint(key ?? node, shape.infers);
      else shape.form += fingerprint(node, shape.names);
      return;
    }
    if (kind === 'set' && shape.members.has(name)) return;
    const member =
      shape.members.get(name) ?? blankShape({ form: [accessibility === 'protected', !!readonly, !!isStatic].join() });
    shape.members.set(name, member);
    member.optional = optional === true;
    if (isPrivate) member.privacy = 1;
    member.abstract = fieldsOf(node).abstract === true;
    const annotation = child(node, kind === 'get' && child(node, 'returnType') ? 'returnType' : 'typeAnnotation');
    if (/Method/.test(node.type) && kind !== 'get') this.callable(member, node);
    else if (annotation) this.type(member, annotation);
    else if (value) this.value(member, value as Node);
    else if (kind === 'get') member.inferred = fingerprint(child(node, 'body'), member.infers);
  }

  private type(shape: Shape, node: Node): void {
    if (node.type === 'TSTypeAnnotation' || node.type === 'TSParenthesizedType') this.type(shape, node.typeAnnotation);
    else if (node.type === 'TSFunctionType') this.callable(shape, node);
    else if (node.type === 'TSTypeLiteral') {
      shape.structural = true;
      for (const item of node.members) this.member(shape, item);
    } else if (node.type === 'TSIntersectionType') {
      for (const part of node.types) {
        if (part.type === 'TSTypeLiteral') this.type(shape, part);
        else Object.assign(shape, { open: true, form: shape.form + fingerprint(part, shape.names) });
      }
    } else {
      if (node.type === 'TSTypeReference' && !node.typeParameters) shape.named = nameOf(node.typeName);
      const spell = (item: Node): string => {
        const word =
          item.type === 'TSLiteralType' && item.literal.type === 'StringLiteral' && stringLiteral(item.literal.value);
        return PRIMITIVES[item.type] ?? (word && word !== 'string' ? word : fingerprint(item, shape.names));
      };
      shape.alternatives.push(...(node.type === 'TSUnionType' ? node.types : [node]).map(spell));
    }
  }

  private value(shape: Shape, node: Node): void {
    const primitive = PRIMITIVES[node.type];
    if (primitive) shape.alternatives.push(primitive);
    else if (/Function|Method/.test(node.type)) this.callable(shape, node);
    else if (node.type === 'ObjectExpression') for (const item of node.properties) this.member(shape, item);
    else if (frozenBy(node)) this.value(shape, frozenBy(node) as Node);
    else if (node.type === 'TSSatisfiesExpression') this.value(shape, node.expression);
    else if (node.type === 'TSAsExpression') {
      if (nameOf(child(node.typeAnnotation, 'typeName')) !== 'const') this.type(shape, node.typeAnnotation);
      else {
        this.value(shape, node.expression);
        shape.inferred += fingerprint(node.expression);
      }
    } else if (node.type === 'ClassDeclaration' || node.type === 'ClassExpression') {
      shape.form += `class ${fingerprint([node.superClass, node.superTypeParameters, fieldsOf(node).abstract || null], shape.names)}`;
      shape.open ||= !!node.superClass;
      this.generics(shape, node);
      for (const item of node.body.body) this.member(shape, item);
      if (!node.superClass && shape.signatures.length === 0)
        shape.signatures.push({ parameters: [], returns: blankShape() });
    } else shape.inferred += fingerprint(node, shape.infers);
  }

  declaration(shape: Shape, node: Node): void {
    if (node.type === 'VariableDeclarator') {
      const annotation = node.id.type === 'Identifier' && node.id.typeAnnotation;
      if (annotation) this.type(shape, annotation);
      else if (node.init && node.id.type === 'Identifier') this.value(shape, node.init);
      else shape.inferred += fingerprint(node, shape.infers);
    } else if (node.type === 'TSTypeAliasDeclaration') {
      this.generics(shape, node);
      this.type(shape, node.typeAnnotation);
    } else if (node.type === 'TSInterfaceDeclaration') {
      shape.structural = true;
      shape.open ||= !!node.extends?.length;
      if (node.extends?.length) shape.form += fingerprint(node.extends, shape.names);
      this.generics(shape, node);
      for (const item of node.body.body) this.member(shape, item);
    } else if (node.type === 'TSEnumDeclaration') for (const item of node.members) this.member(shape, item);
    else if (node.type === 'TSModuleDeclaration' && node.body?.type === 'TSModuleBlock')
      this.namespace(shape, node.body.body);
    else this.value(shape, node);
  }

  private namespace(shape: Shape, statements: Node[]): void {
    for (const statement of statements) {
      const inner = statement.type === 'ExportNamedDeclaration' ? statement.declaration : undefined;
      const declared = inner ?? (/^TS/.test(statement.type) ? statement : undefined);
      if (!declared) continue;
      for (const node of declared.type === 'VariableDeclaration' ? declared.declarations : [declared]) {
        const name = nameOf(child(node, 'id')) ?? '';
        const member = shape.members.get(name) ?? blankShape();
        shape.members.set(name, member);
        this.declaration(member, node);
      }
    }
  }
}

/** What users can rely on in the declarations of one name. */
export function shapeOf(path: string, parts: Statement[], withPrivate = false): Shape {
  const shape = blankShape();
  shape.typeOnly = parts.every(({ node }) => /^TS(Interface|TypeAlias)/.test(node.type));
  for (const { node, text } of parts)
    new Reader(/\.[cm]?tsx?$/i.test(path), text, withPrivate).declaration(shape, node);
  return shape;
}
