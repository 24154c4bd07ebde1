# What Angular makes and calls.
name: angular
language: typescript
imports: "@angular/core @angular/forms"
types:
  lifecycle: {is: base, declared: OnInit OnDestroy OnChanges DoCheck AfterView* AfterContent* DoBootstrap, with: {runs: ng*}}
  pipe: {is: base, declared: PipeTransform, with: {runs: transform}}
  control: {is: base, declared: ControlValueAccessor, with: {runs: writeValue registerOnChange registerOnTouched setDisabledState}}
rules:
  - annotation: Component Directive Pipe Injectable NgModule
    do: enter
    with: {as: component, runs: ngOn* ngAfter* ngDoCheck ngDoBootstrap, reason: Angular makes this class and calls its hooks}
  - {annotation: HostListener HostBinding Input ViewChild ViewChildren ContentChild, do: enter, with: {as: hook, reason: Angular calls this for an event or a binding}}
