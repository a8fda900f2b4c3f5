<?php

class Box {}

function run()
{
    $a = new Box();
    $other = new Box();
    $b = $a;
    $b->value = source();
    sink($a->value); // flow
    sink($other->value); // safe
}
