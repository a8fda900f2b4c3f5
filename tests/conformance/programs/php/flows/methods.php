<?php

class Box
{
    private $value;

    public function put($value)
    {
        $this->value = $value;
    }

    public function value()
    {
        return $this->value;
    }
}

$a = new Box();
$b = new Box();
$a->put(source());
$b->put('fixed');
sink($a->value()); // flow
sink($b->value()); // safe
