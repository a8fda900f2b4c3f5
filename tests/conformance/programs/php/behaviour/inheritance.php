<?php

class Base
{
    public function __construct(public int $size) {}

    public function describe()
    {
        out('base');
    }
}

class Derived extends Base
{
    public function describe()
    {
        parent::describe();
        out('derived');
    }
}

function run()
{
    $item = new Derived(4);
    $item->describe();
    out($item->size);
}
